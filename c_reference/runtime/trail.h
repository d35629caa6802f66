/* trail.h: a depth-first search of choices, which runs the round again for each way. */
#ifndef TRAIL_H
#define TRAIL_H

#include <stdbool.h>

/* From 0 to count - 1: as in the last round as far as that is retraced, and then 0. */
int Branch(int count);
bool Retracing(void);

/* Before the next round. False once every way with at most that many choices other than 0 is done.
 */
bool NextTrail(int departures);

/* Whether that limit has cut off a way since this was last asked. */
bool TrailsWereCut(void);

#endif
