/* strategies.h: the three ways to explore. */
#ifndef STRATEGIES_H
#define STRATEGIES_H

#include "runtime/explorer.h"

/* A round that depends only on its seed. */
Ending ExploreSeeded(int numProcesses, uint64_t seed);

/* The round on the present trail. It is abandoned where it meets an earlier one. */
Ending ExploreTrail(int numProcesses);

/* Follow the one path of the plan on standard input, and report as the replay build does. */
void FollowPlan(int count);

#endif
