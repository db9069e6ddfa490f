#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "comments.h"
#include "filter/filter.h"
#include "plot/scene.h"
#include "reader.h"
#include "score/score.h"

[[noreturn]] static void die_of_system(void)
{
    pla_die("--through: %s", strerror(errno));
}

/* The row that lies at a node of the grid. If it is sparse, `order` lists its columns. */
static struct pla_row row_at_node(const struct pla_scene *scene, size_t node, const uint32_t *order,
                                  double *values)
{
    const struct pla_point share = pla_grid_node(node);
    const struct pla_point at = {pla_axis_value(&scene->figure.x, share.x),
                                 pla_axis_value(&scene->figure.y, share.y)};
    const struct pla_row row = {values, scene->schema->sparse ? order : nullptr,
                                scene->schema->width};
    for (size_t k = 0; k < row.size; k++)
        values[k] = pla_unproject(&scene->view, at, pla_column_at(row, k));
    return row;
}

/* Writes the rows of the scene and then those of the grid, spelled as the user's rows are. */
[[noreturn]] static void send_rows(const struct pla_scene *scene, const char *label_name)
{
    const struct pla_schema *const schema = scene->schema;
    const size_t count = scene->rows->count;
    const uint32_t *const order = pla_indexes_in_order(&schema->indexes);
    const struct pla_workspace *const space = pla_workspace_for(0, schema->width);
    pla_put_columns(&pla_stdout.text, &schema->names, label_name, schema->history, false);
    for (size_t i = 0; i < count + PLA_GRID_NODES; i++) {
        struct pla_row row = i < count ? pla_row_at(scene->rows, i)
                                       : row_at_node(scene, i - count, order, space->values);
        for (size_t k = 0; row.columns && k < row.size; k++)
            space->indexes[k] = pla_index_at(schema, row.columns[k]);
        row.columns = row.columns ? space->indexes : nullptr;
        if (!pla_put_row(&pla_stdout.text, row, pla_span_of("?")))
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

static void open_replies(struct pla_input *input, const char *path, size_t)
{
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
        execl("/bin/sh", "sh", "-c", command, (char *)nullptr);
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
    waitpid(sender, nullptr, 0);
    if (status != 0)
        pla_die("--through: the command \"%s\" failed", PLA_SHOW_STRING(command));
    if (reader->total != sent)
        pla_die("--through: the command gave back fewer rows than the %zu sent; it must give one "
                "for each, in order",
                sent);
}
