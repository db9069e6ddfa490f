# Bash completion for every pla tool. Options and their choices are read from the tool's --help.
_pla() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words
    # Bash cuts "--order=ra" into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    words=$("$1" --help 2>/dev/null | awk -v word="$word" -v before="$before" '
        /^ +(-[a-z], |-[A-Z], )?--/ {
            long = $1 ~ /^--/ ? 1 : 2
            if (word ~ /^-/)
                print $long
            else if ((before == $long || before "," == $1) && $(long + 1) ~ /\|/) {
                gsub(/\|[A-Z]+|\|/, " ", $(long + 1))
                print $(long + 1)
            }
        }')
    # The bash of macOS has no mapfile.
    COMPREPLY=()
    for word in $(compgen -W "$words" -- "$word"); do COMPREPLY+=("$word"); done
}

# With nothing to offer, bash completes a file's name.
complete -o default -F _pla plaaug plaencode plaerr plafit plagen plamargin plamix plaphi plaplot \
    plapocket plapredict plascale platrain plaweights
