#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "comments.h"
#include "filter/filter.h"
#include "plot/scene.h"
#include "reader.h"
#include "score/score.h"

static _Noreturn void die_of_system(void)
{
    pla_die("--through: %s", strerror(errno));
}

/* Row i of the scene or, after those, a grid node, spelled as the user's rows are. */
static bool put_sent_row(struct pla_text *text, const struct pla_scene *scene, size_t i,
                         const uint32_t *order, double *values, uint32_t *indexes)
{
    const size_t width = scene->schema->width;
    struct pla_row row = {values, scene->schema->sparse ? indexes : NULL, width};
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
        indexes[k] = pla_index_at(scene->schema, order[k]);
    return pla_put_row(text, row, pla_span_of("?"));
}

static _Noreturn void send_rows(const struct pla_scene *scene, const char *label_name)
{
    static uint32_t *order, *indexes;
    static double *values;
    order = pla_indexes_in_order(&scene->schema->indexes);
    indexes = pla_allocate(scene->schema->width, sizeof *indexes);
    values = pla_allocate(2 * scene->schema->width, sizeof *values);
    pla_put_columns(&pla_stdout.text, &scene->schema->names, label_name, scene->schema->history,
                    false);
    for (size_t i = 0; i < scene->rows->count + PLA_GRID_NODES; i++) {
        if (!put_sent_row(&pla_stdout.text, scene, i, order, values, indexes))
            break;
        pla_flush_if_full(&pla_stdout);
    }
    pla_flush(&pla_stdout);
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

static struct {
    struct pla_scene *scene;
    struct pla_model_reader scoring;
} replies;

static void open_replies(struct pla_input *input, const char *path, size_t file)
{
    (void)file;
    pla_input_open(input, path);
    input->name = "the output of --through";
}

static void score_replies(struct pla_reader *reader, struct pla_block *block)
{
    struct pla_scorer *const scorer = pla_prepare_block(&replies.scoring, block);
    const size_t sent = replies.scene->rows->count + PLA_GRID_NODES;
    const double *scores;
    if (reader->total + block->matrix.count > sent)
        pla_die("--through: the command gave back more rows than the %zu sent; it must give one "
                "for each, in order",
                sent);
    for (size_t i = 0; (scores = pla_scores_at(scorer, block, i)); i++)
        pla_take_scores(replies.scene, reader->total + i, scores);
}

void pla_score_through(struct pla_scene *scene, const char *command, const char *label_name)
{
    const pid_t sender = fork_upstream();
    if (sender == 0)
        send_rows(scene, label_name);
    const pid_t shell = fork_upstream();
    if (shell == 0) {
        /* The tools then write no files, so a scaling cannot be replaced by one of the grid. */
        setenv("PLA_READ_ONLY", "a filter in --through", 1);
        signal(SIGPIPE, SIG_DFL);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    struct pla_reader *const reader = &replies.scoring.reader;
    replies.scene = scene;
    *reader = (struct pla_reader){
        .selection.header = PLA_HEADER_DETECT, .open = open_replies, .deliver = score_replies};
    pla_score_with(&replies.scoring, scene->models, scene->scored, scene->scored_count);
    pla_read(reader);
    const size_t sent = scene->rows->count + PLA_GRID_NODES;
    int status = 0;
    waitpid(shell, &status, 0);
    waitpid(sender, NULL, 0);
    if (status != 0)
        pla_die("--through: the command \"%s\" failed", PLA_SHOW_STRING(command));
    if (reader->total != sent)
        pla_die("--through: the command gave back fewer rows than the %zu sent; it must give one "
                "for each, in order",
                sent);
}
