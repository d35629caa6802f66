/*
 * races.h: data races, by C11's happens-before.
 *
 * Two accesses race if they share a byte, one writes, one is plain, and neither happens
 * before the other. That is damage.
 */
#ifndef RACES_H
#define RACES_H

#include "runtime/execution.h"

/* With `tolerated`, a race is no damage, and a plain load may miss the stores that it races with.
 */
void ResetRaces(bool tolerated);

/* Just before the access. */
void CheckPlainAccess(const volatile void *address, size_t size, bool writes, Site site);

/* A later plain store to those bytes sets *overwritten. */
void CheckAtomicAccess(const volatile void *address, size_t size, bool writes, Site site,
                       bool *overwritten);

/* A stale value is put in memory for the load to find. This takes it away again. */
void EndStaleLoad(void);

/* "file:line", or else "code+OFFSET" from this function, which pgspec looks up. */
const char *FormatSite(Site site, char *text, size_t size);

#endif
