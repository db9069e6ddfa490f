/* Curved boundaries: a scene's rows and a grid go through the user's own filters to be scored. */
#ifndef PLA_THROUGH_H
#define PLA_THROUGH_H

#include "draw/scene.h"

/* The command is for sh, and sees the rows only on its standard input. This uses up ours. */
void pla_score_through(struct pla_scene *scene, const char *command, const char *label_name);

#endif
