#include "command/through.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/source.h"
#include "rows/writer.h"

static _Noreturn void die_of_system(void)
{
    pla_die("--through: %s", strerror(errno));
}

/* Row i of the scene or, after those, a grid node, spelled as the user's rows are. */
static bool put_sent_row(struct pla_text *text, const struct pla_scene *scene, size_t i,
                         const uint32_t *order, double *values, uint32_t *indexes)
{
    const size_t width = scene->form->width;
    struct pla_row row = {values, scene->form->sparse ? indexes : NULL, width};
    if (i < scene->rows->count) {
        const struct pla_row own = pla_row_at(scene->rows, i);
        row = (struct pla_row){own.values, row.columns, own.size};
        order = own.columns;
    } else {
        const struct pla_point share = pla_grid_node(i - scene->rows->count);
        const struct pla_point at = {pla_axis_value(&scene->figure.x, share.x),
                                     pla_axis_value(&scene->figure.y, share.y)};
        pla_unproject(&scene->view, at, values + width);
        for (size_t k = 0; k < width; k++)
            values[k] = values[width + (row.columns ? order[k] : k)];
    }
    for (size_t k = 0; row.columns && k < row.size; k++)
        indexes[k] = pla_index_at(scene->form, order[k]);
    return pla_put_row(text, row, pla_span_of("?"));
}

static _Noreturn void send_rows(const struct pla_scene *scene, const char *label_name)
{
    static uint32_t *order, *indexes;
    static double *values;
    order = pla_indexes_in_order(&scene->form->indexes);
    indexes = pla_allocate(scene->form->width, sizeof *indexes);
    values = pla_allocate(2 * scene->form->width, sizeof *values);
    pla_put_row_names(&pla_stdout->text, &scene->form->names, label_name);
    for (size_t i = 0; i < scene->rows->count + PLA_GRID_NODES; i++) {
        if (!put_sent_row(&pla_stdout->text, scene, i, order, values, indexes))
            break;
        pla_flush_if_full(pla_stdout);
    }
    pla_flush(pla_stdout);
    _exit(0);
}

/* Forks. The child's standard output becomes the parent's standard input. */
static pid_t fork_upstream(void)
{
    int ends[2];
    if (pipe(ends) != 0)
        die_of_system();
    const pid_t child = fork();
    if (child < 0 || dup2(ends[child == 0], child == 0 ? STDOUT_FILENO : STDIN_FILENO) < 0)
        die_of_system();
    close(ends[0]);
    close(ends[1]);
    return child;
}

/* Returns how many rows came back. */
static size_t score_replies(struct pla_scene *scene, struct pla_fault *fault)
{
    const size_t expected = scene->rows->count + PLA_GRID_NODES;
    struct pla_reader reader;
    struct pla_scorer scorer = {0};
    pla_reader_open(&reader, &(struct pla_request){.labelling = PLA_MAYBE_CLASSES,
                                                   .model = &scene->models->form});
    size_t count = 0;
    enum pla_got got;
    while ((got = pla_read(&reader)) == PLA_GOT_ROWS && (count = reader.total) <= expected) {
        if (!scorer.scores)
            pla_scorer_open(
                &scorer,
                pla_models_bank(scene->models, scene->scored, scene->scored_count, &reader.form),
                scene->form->labels.names.count);
        for (size_t i = 0; i < reader.block.count; i++) {
            const double *const scores = pla_next_scores(&scorer, &reader.block, i);
            if (!scores)
                pla_die("--through: overflow: a score is too large for a double");
            pla_take_scores(scene, count - reader.block.count + i, scores);
        }
    }
    if (got == PLA_GOT_FAULT)
        *fault = reader.fault;
    free(scorer.bank.weights);
    pla_scorer_close(&scorer);
    pla_reader_close(&reader);
    return count;
}

void pla_score_through(struct pla_scene *scene, const char *command, const char *label_name)
{
    const pid_t sender = fork_upstream();
    if (sender == 0)
        send_rows(scene, label_name);
    const pid_t shell = fork_upstream();
    if (shell == 0) {
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    struct pla_fault fault = {{0}};
    const size_t count = score_replies(scene, &fault), sent = scene->rows->count + PLA_GRID_NODES;
    int status = 0;
    close(STDIN_FILENO);
    waitpid(shell, &status, 0);
    waitpid(sender, NULL, 0);
    if (*fault.message)
        pla_die(
            "in the output of --through, which should end in plaaug if the model has a bias: %s",
            fault.message);
    if (status != 0 && count <= sent)
        pla_die("--through: the command \"%s\" failed", PLA_SHOW_STRING(command));
    if (count != sent)
        pla_die("--through: the command gave back %s rows than the %zu sent; it must give one for "
                "each, in order",
                count < sent ? "fewer" : "more", sent);
}
