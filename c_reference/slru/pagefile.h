/*
 * pagefile.h: a real file of pages, whose I/O can be told to fail or to hang.
 *
 * Pages count from 1. Different pages may be read and written at the same time.
 */
#ifndef PAGEFILE_H
#define PAGEFILE_H

#include <stdatomic.h>
#include <stdbool.h>

#ifdef WEAK_MEMORY
#define BLCKSZ 8 /* each word of a page has a history of its own there */
#else
#define BLCKSZ 8192
#endif
#define WORDS_PER_PAGE (BLCKSZ / (int)sizeof(int))

typedef enum IOOutcome
{
    IO_DONE,
    IO_FAILED,   /* the system call reported an error */
    IO_ABANDONED /* an error was thrown, and passes the caller's clean-up by */
} IOOutcome;

typedef struct PageFile
{
    int fd;
    atomic_int *mapping; /* lets checks see the file with no system call */
    bool faults;         /* whether any I/O may go wrong */
    int writeMicros;     /* added to every write, to stand for a disk */

    atomic_uint hold; /* see pagefile.c */
} PageFile;

/* The file is made in the current directory and unlinked, so it ends with the program. */
PageFile *PageFileCreate(int numPages, bool faults);

/* A fault is a choice, which the next hook must report first. It moves no data. */
IOOutcome PageFileRead(PageFile *file, int pageno, int *block);
IOOutcome PageFileWrite(PageFile *file, int pageno, const int *block);

/* Make the next write hang until PageFileReleaseWrite. */
void PageFileHoldNextWrite(PageFile *file);
void PageFileReleaseWrite(PageFile *file);

/* The process whose write hangs, or 0. */
int PageFileHeldWriter(PageFile *file);

/* The first word of a page in the file, for setting up and for checks. */
atomic_int *PageFileFirstWord(PageFile *file, int pageno);

#endif
