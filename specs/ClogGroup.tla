----------------------------- MODULE ClogGroup ------------------------------
(***************************************************************************)
(* The group update of transaction status in PostgreSQL's clog.c, proposed *)
(* in "Speed up Clog Access by increasing CLOG buffers" (2015-11-17).      *)
(*                                                                         *)
(* A backend that cannot get the CLOG lock at once pushes itself on a      *)
(* lock-free list. The one that finds the list empty leads: it waits for   *)
(* the lock, detaches the list, sets every member's status and wakes them. *)
(*                                                                         *)
(* Left out: trees of xids that span pages, which never join a group; page *)
(* I/O, which can drop the lock in mid-walk (see SlruReplacement); the     *)
(* group LSN; the sub-committed state, which only a concurrent page write  *)
(* can see; the queue inside an LWLock.                                    *)
(*                                                                         *)
(* To break it, put one of `Safeguards` in `Omit`.                         *)
(***************************************************************************)
EXTENDS Integers, FiniteSets, LoadOrder

CONSTANTS
  NBackends,
  NTxns,     \* Transactions in all, dealt to the backends in turn
  NSubxids,  \* Subtransactions of each; it may roll back to their savepoints
  Aborts,    \* Whether a transaction may abort
  NPages,
  NBanks,    \* 1 up to PostgreSQL 16
  NReaders,
  NLookups,  \* By each reader
  NWatched,  \* Readers ask about the xids of the first NWatched transactions
  NStrays,   \* Semaphore posts that have nothing to do with the group
  Omit

Safeguards == {
  "own-xid-test",       \* Only a call that matches the PGPROC's xids may join
  "cas",                \* The push is a compare-and-swap
  "reset-on-leave",     \* A backend that gives up on a group resets its link
  "member-page",        \* The leader updates each member's own page
  "bank-switch",        \* and holds the lock of that page's bank
  "update-before-wake",
  "link-before-wake",   \* A member's link is read before the member is released
  "write-barrier",      \* between resetting the link and clearing the flag
  "member-flag",        \* A follower believes its flag, not its semaphore
  "first-wait",         \* A follower waits once even if it is already done
  "sleep-barrier"       \* A wait on the semaphore is a read barrier
}
Has(safeguard) == safeguard \notin Omit

ASSUME KnownSafeguards == Omit \subseteq Safeguards
ASSUME EveryoneWorks == NBackends >= 1 /\ NTxns >= NBackends /\ NLookups >= 1 /\ NWatched \in 1..NTxns

None == 0  \* No process, and no xid
Backends == 1..NBackends
Readers == NBackends + 1 .. NBackends + NReaders
Posters == IF NStrays = 0 THEN {} ELSE {NBackends + NReaders + 1}
StrayTargets == Backends
Hardware == IF Memory = "sc" THEN {} ELSE {NBackends + NReaders + (IF NStrays = 0 THEN 1 ELSE 2)}

Pages == 1..NPages
Banks == 1..NBanks
BankOf(page) == ((page - 1) % NBanks) + 1

\* Every page has room for every transaction, so any of them can be on any page.
XidsPerPage == NTxns * (1 + NSubxids)
Xids == 1 .. NPages * XidsPerPage
EntryOf(xid) == ((xid - 1) % XidsPerPage) + 1
PageOf(xid) == ((xid - 1) \div XidsPerPage) + 1
XidAt(page, entry) == (page - 1) * XidsPerPage + entry
TopXid(page, txn) == XidAt(page, (txn - 1) * (1 + NSubxids) + 1)
WatchedXids == {xid \in Xids : EntryOf(xid) <= NWatched * (1 + NSubxids)}

Outcomes == IF Aborts THEN {"committed", "aborted"} ELSE {"committed"}
MaxGroupSubxids == 5  \* THRESHOLD_SUBTRANS_CLOG_OPT
NoCall == [xid |-> None, subxids |-> {}, status |-> "none"]
Bit(flag) == IF flag THEN 1 ELSE 0
WeakVariables == {"groupMember", "groupNext", "memberPage", "sem"}

\* The leader will read the PGPROC's subxids, not those of the request.
\* @type: ({ xid: Int, subxids: Set(Int), status: Str }, Int, Set(Int)) => Bool;
Eligible(args, ownXid, ownSubxids) ==
  /\ Cardinality(args.subxids) <= MaxGroupSubxids
  /\ Has("own-xid-test") => args.xid = ownXid /\ args.subxids = ownSubxids

(* --algorithm ClogGroup {
variables
  clog = [xid \in Xids |-> "in progress"],
  exclusive = [bank \in Banks |-> None],  \* Who holds each bank's lock,
  sharers = [bank \in Banks |-> {}],      \* in either mode
  groupFirst = None,                      \* The latest to join

  \* Each backend's PGPROC
  procXid = [b \in Backends |-> None],
  procSubxids = [b \in Backends |-> {}],
  groupMember = [b \in Backends |-> FALSE],
  groupNext = [b \in Backends |-> None],
  memberXid = [b \in Backends |-> None],
  memberStatus = [b \in Backends |-> "none"],
  memberPage = [b \in Backends |-> 0],
  sem = [b \in Backends |-> 0],

  mem = EmptyMemory(Backends),

  \* Each process's call. These are private, but the claim speaks of them.
  request = [b \in Backends |-> NoCall],  \* The arguments of TransactionIdSetPageStatus
  asked = [r \in Readers |-> None],
  answer = [r \in Readers |-> "none"],

  \* Ghosts: the properties read them, the algorithm does not.
  applied = [b \in Backends |-> 0],  \* Updates made for b during its call
  timesSet = [xid \in Xids |-> 0],
  strays = [b \in Backends |-> 0],   \* Unrelated posts to b
  loadOrder = NoLoads(Backends);

define {
  \* THE CLAIM. Every status update takes effect at one instant between its call
  \* and its return, whoever makes it, and readers see just that.

  \* Linearizable: with these as its calls, the spec refines AtomicClog. PlusCal reserves
  \* the word "call", so the lines that say so follow the translation.
  CallOf(p) ==
    IF p \in Backends
    THEN [phase |-> IF request[p] = NoCall THEN "idle" ELSE IF applied[p] = 0 THEN "pending" ELSE "done",
          xids |-> ({request[p].xid} \cup request[p].subxids) \ {None},
          status |-> request[p].status]
    ELSE [phase |-> IF asked[p] = None THEN "idle" ELSE IF answer[p] = "none" THEN "pending" ELSE "done",
          xids |-> {asked[p]} \ {None},
          status |-> answer[p]]

  AppliedOnce == \A xid \in Xids : timesSet[xid] <= 1

  \* A cycle is a set of backends that no link leads out of. A backend whose push
  \* has yet to succeed is on no list, whatever its link says.
  Linked == {b \in Backends : groupNext[b] # None /\ pc[b] \notin {"CheckPage", "Link", "Push", "Leave"}}
  NoCycle == \A cycle \in SUBSET Linked : cycle = {} \/ \E b \in cycle : groupNext[b] \notin cycle

  \* The reset has reached main memory, so it cannot land on the link that the
  \* backend makes for its next group.
  LinkResetOnReturn ==
    \A b \in Backends : pc[b] = "Return" /\ Drained(mem, b) => groupNext[b] = None

  \* When all is over, a semaphore holds just the posts that were not the group's.
  SemaphoresBalanced == (\A b \in Backends : pc[b] = "Done" /\ Drained(mem, b)) => sem = strays

  EveryCallReturns == \A b \in Backends : []<>(request[b] = NoCall)

  \* What the algorithm needs.

  Free(bank) == exclusive[bank] = None /\ sharers[bank] = {}
  Uncontended(bank) == Free(bank)  \* A model can make every conditional acquire fail.

  CalledPage(b) == PageOf(request[b].xid)
  PageToUpdate(member, leader) == IF Has("member-page") THEN memberPage[member] ELSE CalledPage(leader)

  \* The flag, the link and the page are accessed with no barrier around them,
  \* so they go through WeakMemory. The other fields are written before the
  \* push and read after the exchange, and both of those are full barriers.
  \* A stale load of the head is no more than an earlier ReadFirst.
  InMemory(field, b) ==
    CASE field = "groupMember" -> Bit(groupMember[b])
      [] field = "groupNext" -> groupNext[b]
      [] field = "sem" -> 1  \* A post adds, and leaves nothing stale.
      [] OTHER -> memberPage[b]
  Load(p, field, b) == Loads(mem, p, <<field, b>>, InMemory(field, b))

  \* Every load is branched on at once, but for ReadLink's.
  LoadsInOrder == NoLoadLate(loadOrder)
}

\* Every operation on an LWLock is one, as is every atomic read-modify-write.
macro FullBarrier() { await Drained(mem, self); mem := ReadBarrier(mem, self); loadOrder := AfterBarrier(loadOrder, self) }

macro Acquire(bank) { await Free(bank); exclusive[bank] := self; held := bank; FullBarrier() }
macro Release() { exclusive[held] := None; held := 0; FullBarrier() }

macro SetLink(b, value) {
  if (Memory = "sc") { groupNext[b] := value }
  else { mem := Buffered(mem, self, <<"groupNext", b>>, value); loadOrder := AfterStore(loadOrder, self, <<"groupNext", b>>) }
}
macro GetLink(b) {
  with (load \in Load(self, "groupNext", b)) { nextidx := load.value; mem := load.mem }
}

\* The leader turns to member `nextidx`.
macro Walk() {
  if (nextidx = None) { goto LeaderUnlock }
  else if (NBanks > 1) { goto CheckBank }
  else if (Has("update-before-wake")) { goto Apply } else { goto WakeEarly }
}

\* TransactionIdSetPageStatusInternal. The lock hides the order of its stores.
macro SetPageStatus(b, page, xids, status) {
  with (targets = {XidAt(page, EntryOf(xid)) : xid \in xids}) {
    clog := [xid \in Xids |-> IF xid \in targets THEN status ELSE clog[xid]];
    timesSet := [xid \in Xids |-> timesSet[xid] + Bit(xid \in targets)]
  };
  applied[b] := applied[b] + 1
}

fair process (Backend \in Backends)
variables
  txn = self,        \* The transaction that this backend is running
  held = 0,          \* The bank whose lock it holds
  nextidx = None,
  head = None,       \* The detached list
  wakeidx = None,
  extraWaits = 0;
{
Call:-  \* End the transaction, or roll back to its latest savepoint. Nobody
        \* reads this PGPROC while it is off the list.
  with (top \in IF procXid[self] = None THEN {TopXid(page, txn) : page \in Pages} ELSE {procXid[self]},
        subxids = IF procXid[self] = None THEN {top + i : i \in 1..NSubxids} ELSE procSubxids[self]) {
    procXid[self] := top;
    procSubxids[self] := subxids;
    either with (status \in Outcomes) {
      request[self] := [xid |-> top, subxids |-> subxids, status |-> status]
    }
    or { await subxids # {};
         request[self] := [xid |-> top + Cardinality(subxids), subxids |-> {}, status |-> "aborted"] }
  };
  if (~Eligible(request[self], procXid[self], procSubxids[self])) { goto Lock };
TryLock:
  if (Uncontended(BankOf(CalledPage(self)))) { Acquire(BankOf(CalledPage(self))); goto Update }
  else { FullBarrier() };

  (*** Joining a group: TransactionGroupUpdateXidStatus ***)
Announce:  \* Of these stores, only the page can be seen before the push.
  memberXid[self] := request[self].xid;
  memberStatus[self] := request[self].status;
  if (Memory = "sc") { groupMember[self] := TRUE; memberPage[self] := CalledPage(self) }
  else { mem := Buffered(Buffered(mem, self, <<"groupMember", self>>, 1),
                         self, <<"memberPage", self>>, CalledPage(self));
         loadOrder := AfterStore(loadOrder, self, <<"groupMember", self>>) };
ReadFirst:
  nextidx := groupFirst;
  if (nextidx = None) { goto Link };
CheckPage:  \* By the push, the same backend may head a new group for another page.
  with (load \in Load(self, "memberPage", nextidx)) {
    mem := load.mem;
    if (load.value # CalledPage(self)) { nextidx := None; goto Leave }
  };
Link:
  SetLink(self, nextidx);
Push:  \* Fails if the head has changed since we read it.
  FullBarrier();
  if (groupFirst = nextidx \/ ~Has("cas")) {
    groupFirst := self;
    if (nextidx = None) { goto LeaderLock }
    else { nextidx := None; if (Has("first-wait")) { goto Sleep } }
  } else {
    nextidx := groupFirst;
    if (nextidx = None) { goto Link } else { goto CheckPage }
  };

  (*** The follower ***)
PeekFlag:  \* Only without "first-wait".
  with (load \in Load(self, "groupMember", self)) {
    mem := load.mem;
    if (load.value = 0) { goto Return }
  };
Sleep:
  await sem[self] > 0;
  sem[self] := sem[self] - 1;
  if (Has("sleep-barrier")) { mem := ReadBarrier(mem, self) };
  if (~Has("member-flag")) { goto Return };
CheckFlag:  \* If the flag is still set, that post was for something else.
  with (load \in Load(self, "groupMember", self)) {
    mem := load.mem;
    if (load.value = 1) { extraWaits := extraWaits + 1; goto Sleep }
    else if (extraWaits = 0) { goto Return }
  };
Repost:
  sem[self] := sem[self] + 1;
  extraWaits := extraWaits - 1;
  if (extraWaits > 0) { goto Repost } else { goto Return };

  (*** The leader ***)
LeaderLock:  \* The group grows during this wait.
  Acquire(BankOf(CalledPage(self)));
Detach:  \* One exchange. A new group can form from here on.
  head := groupFirst;
  nextidx := groupFirst;
  groupFirst := None;
  FullBarrier();
  Walk();
CheckBank:  \* The leader never holds two banks' locks.
  if (Has("bank-switch") /\ BankOf(memberPage[nextidx]) # held) { Release() }
  else if (Has("update-before-wake")) { goto Apply } else { goto WakeEarly };
SwitchBank:
  Acquire(BankOf(memberPage[nextidx]));
  if (Has("update-before-wake")) { goto Apply };
WakeEarly:  \* Only without "update-before-wake".
  groupMember[nextidx] := FALSE;
  if (nextidx # self) { sem[nextidx] := sem[nextidx] + 1 };
Apply:
  SetPageStatus(nextidx, PageToUpdate(nextidx, self),
                {memberXid[nextidx]} \cup procSubxids[nextidx], memberStatus[nextidx]);
Advance:
  GetLink(nextidx);
  Walk();
LeaderUnlock:
  Release();
  wakeidx := head;
  head := None;
  if (wakeidx = None \/ ~Has("update-before-wake")) { goto Return }
  else if (~Has("link-before-wake")) { goto ClearFlag };
ReadLink:
  GetLink(wakeidx);
  loadOrder := AfterLoad(loadOrder, self, <<"groupNext", wakeidx>>);
ResetLink:
  SetLink(wakeidx, None);
  if (~Has("link-before-wake")) { wakeidx := nextidx; if (wakeidx = None) { goto Return } };
ClearFlag:  \* From here on the member may return, and join another group.
  if (Memory = "sc") { groupMember[wakeidx] := FALSE }
  else { mem := Buffered(IF Has("write-barrier") THEN WriteBarrier(mem, self) ELSE mem,
                         self, <<"groupMember", wakeidx>>, 0);
         loadOrder := IF Has("write-barrier") THEN AfterBarrier(loadOrder, self)
                  ELSE AfterStore(loadOrder, self, <<"groupMember", wakeidx>>) };
Post:  \* Only a release: it arrives after the stores before it, and holds back nothing.
  if (wakeidx # self) {
    if (Memory = "sc") { sem[wakeidx] := sem[wakeidx] + 1 } else { mem := Buffered(mem, self, <<"sem", wakeidx>>, 1) }
  };
  if (~Has("link-before-wake")) { goto ReadLink }
  else { wakeidx := nextidx; if (wakeidx # None) { goto ReadLink } else { goto Return } };

  (*** Without the group ***)
Leave:  \* Nobody else reads these while we are off the list. A push that failed has left a link.
  if (Memory = "sc") { groupMember[self] := FALSE; if (Has("reset-on-leave")) { groupNext[self] := None } }
  else with (cleared = Buffered(mem, self, <<"groupMember", self>>, 0)) {
    mem := IF Has("reset-on-leave") THEN Buffered(cleared, self, <<"groupNext", self>>, None) ELSE cleared
  };
Lock:
  Acquire(BankOf(CalledPage(self)));
Update:
  SetPageStatus(self, CalledPage(self), {request[self].xid} \cup request[self].subxids, request[self].status);
Unlock:
  Release();

Return:  \* The xids that have ended leave the PGPROC.
  if (request[self].xid = procXid[self]) {
    procXid[self] := None; procSubxids[self] := {}; txn := txn + NBackends
  } else { procSubxids[self] := procSubxids[self] \ {request[self].xid} };
  request[self] := NoCall;
  applied[self] := 0;
  if (txn <= NTxns) { goto Call };
}

\* TransactionIdGetStatus
fair process (Reader \in Readers)
variables lookups = 0;
{
Lookup:-
  with (xid \in WatchedXids) { asked[self] := xid };
ShareLock:
  await exclusive[BankOf(PageOf(asked[self]))] = None;
  sharers[BankOf(PageOf(asked[self]))] := sharers[BankOf(PageOf(asked[self]))] \cup {self};
ReadStatus:
  answer[self] := clog[asked[self]];
ShareUnlock:  \* and return
  sharers[BankOf(PageOf(asked[self]))] := sharers[BankOf(PageOf(asked[self]))] \ {self};
  asked[self] := None;
  answer[self] := "none";
  lookups := lookups + 1;
  if (lookups < NLookups) { goto Lookup };
}

\* LWLock waits use the same semaphore, so a post can arrive at any time.
process (Poster \in Posters)
variables posts = 0;
{
StrayPost:
  with (b \in StrayTargets) { sem[b] := sem[b] + 1; strays[b] := strays[b] + 1 };
  posts := posts + 1;
  if (posts < NStrays) { goto StrayPost };
}

\* A buffered store reaches main memory. This process ends with the last of them.
fair process (StoreBuffers \in Hardware) {
Drain:
  either with (p \in Backends, i \in Drainable(mem, p),
               field = mem[p].stores[i].place[1], b = mem[p].stores[i].place[2],
               value = mem[p].stores[i].value) {
    await field = "sem" => i = 1;
    mem := AfterDrain(mem, p, i, InMemory(field, b), {q \in Backends : pc[q] # "Done"});
    loadOrder := AfterOverwrite(loadOrder, p, <<field, b>>);
    if (field = "groupMember") { groupMember[b] := value = 1 }
    else if (field = "groupNext") { groupNext[b] := value }
    else if (field = "sem") { sem[b] := sem[b] + 1 }
    else { memberPage[b] := value };
    goto Drain
  } or await \A p \in Backends : pc[p] = "Done" /\ Drained(mem, p);
}
} *)
\* BEGIN TRANSLATION
VARIABLES clog, exclusive, sharers, groupFirst, procXid, procSubxids, 
          groupMember, groupNext, memberXid, memberStatus, memberPage, sem, 
          mem, request, asked, answer, applied, timesSet, strays, loadOrder, 
          pc

(* define statement *)
CallOf(p) ==
  IF p \in Backends
  THEN [phase |-> IF request[p] = NoCall THEN "idle" ELSE IF applied[p] = 0 THEN "pending" ELSE "done",
        xids |-> ({request[p].xid} \cup request[p].subxids) \ {None},
        status |-> request[p].status]
  ELSE [phase |-> IF asked[p] = None THEN "idle" ELSE IF answer[p] = "none" THEN "pending" ELSE "done",
        xids |-> {asked[p]} \ {None},
        status |-> answer[p]]

AppliedOnce == \A xid \in Xids : timesSet[xid] <= 1



Linked == {b \in Backends : groupNext[b] # None /\ pc[b] \notin {"CheckPage", "Link", "Push", "Leave"}}
NoCycle == \A cycle \in SUBSET Linked : cycle = {} \/ \E b \in cycle : groupNext[b] \notin cycle



LinkResetOnReturn ==
  \A b \in Backends : pc[b] = "Return" /\ Drained(mem, b) => groupNext[b] = None


SemaphoresBalanced == (\A b \in Backends : pc[b] = "Done" /\ Drained(mem, b)) => sem = strays

EveryCallReturns == \A b \in Backends : []<>(request[b] = NoCall)



Free(bank) == exclusive[bank] = None /\ sharers[bank] = {}
Uncontended(bank) == Free(bank)

CalledPage(b) == PageOf(request[b].xid)
PageToUpdate(member, leader) == IF Has("member-page") THEN memberPage[member] ELSE CalledPage(leader)





InMemory(field, b) ==
  CASE field = "groupMember" -> Bit(groupMember[b])
    [] field = "groupNext" -> groupNext[b]
    [] field = "sem" -> 1
    [] OTHER -> memberPage[b]
Load(p, field, b) == Loads(mem, p, <<field, b>>, InMemory(field, b))


LoadsInOrder == NoLoadLate(loadOrder)

VARIABLES txn, held, nextidx, head, wakeidx, extraWaits, lookups, posts

vars == << clog, exclusive, sharers, groupFirst, procXid, procSubxids, 
           groupMember, groupNext, memberXid, memberStatus, memberPage, sem, 
           mem, request, asked, answer, applied, timesSet, strays, loadOrder, 
           pc, txn, held, nextidx, head, wakeidx, extraWaits, lookups, posts
        >>

ProcSet == (Backends) \cup (Readers) \cup (Posters) \cup (Hardware)

Init == (* Global variables *)
        /\ clog = [xid \in Xids |-> "in progress"]
        /\ exclusive = [bank \in Banks |-> None]
        /\ sharers = [bank \in Banks |-> {}]
        /\ groupFirst = None
        /\ procXid = [b \in Backends |-> None]
        /\ procSubxids = [b \in Backends |-> {}]
        /\ groupMember = [b \in Backends |-> FALSE]
        /\ groupNext = [b \in Backends |-> None]
        /\ memberXid = [b \in Backends |-> None]
        /\ memberStatus = [b \in Backends |-> "none"]
        /\ memberPage = [b \in Backends |-> 0]
        /\ sem = [b \in Backends |-> 0]
        /\ mem = EmptyMemory(Backends)
        /\ request = [b \in Backends |-> NoCall]
        /\ asked = [r \in Readers |-> None]
        /\ answer = [r \in Readers |-> "none"]
        /\ applied = [b \in Backends |-> 0]
        /\ timesSet = [xid \in Xids |-> 0]
        /\ strays = [b \in Backends |-> 0]
        /\ loadOrder = NoLoads(Backends)
        (* Process Backend *)
        /\ txn = [self \in Backends |-> self]
        /\ held = [self \in Backends |-> 0]
        /\ nextidx = [self \in Backends |-> None]
        /\ head = [self \in Backends |-> None]
        /\ wakeidx = [self \in Backends |-> None]
        /\ extraWaits = [self \in Backends |-> 0]
        (* Process Reader *)
        /\ lookups = [self \in Readers |-> 0]
        (* Process Poster *)
        /\ posts = [self \in Posters |-> 0]
        /\ pc = [self \in ProcSet |-> CASE self \in Backends -> "Call"
                                        [] self \in Readers -> "Lookup"
                                        [] self \in Posters -> "StrayPost"
                                        [] self \in Hardware -> "Drain"]

Call(self) == /\ pc[self] = "Call"
              /\ \E top \in IF procXid[self] = None THEN {TopXid(page, txn[self]) : page \in Pages} ELSE {procXid[self]}:
                   LET subxids == IF procXid[self] = None THEN {top + i : i \in 1..NSubxids} ELSE procSubxids[self] IN
                     /\ procXid' = [procXid EXCEPT ![self] = top]
                     /\ procSubxids' = [procSubxids EXCEPT ![self] = subxids]
                     /\ \/ /\ \E status \in Outcomes:
                                request' = [request EXCEPT ![self] = [xid |-> top, subxids |-> subxids, status |-> status]]
                        \/ /\ subxids # {}
                           /\ request' = [request EXCEPT ![self] = [xid |-> top + Cardinality(subxids), subxids |-> {}, status |-> "aborted"]]
              /\ IF ~Eligible(request'[self], procXid'[self], procSubxids'[self])
                    THEN /\ pc' = [pc EXCEPT ![self] = "Lock"]
                    ELSE /\ pc' = [pc EXCEPT ![self] = "TryLock"]
              /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                              groupMember, groupNext, memberXid, memberStatus, 
                              memberPage, sem, mem, asked, answer, applied, 
                              timesSet, strays, loadOrder, txn, held, nextidx, 
                              head, wakeidx, extraWaits, lookups, posts >>

TryLock(self) == /\ pc[self] = "TryLock"
                 /\ IF Uncontended(BankOf(CalledPage(self)))
                       THEN /\ Free((BankOf(CalledPage(self))))
                            /\ exclusive' = [exclusive EXCEPT ![(BankOf(CalledPage(self)))] = self]
                            /\ held' = [held EXCEPT ![self] = BankOf(CalledPage(self))]
                            /\ Drained(mem, self)
                            /\ mem' = ReadBarrier(mem, self)
                            /\ loadOrder' = AfterBarrier(loadOrder, self)
                            /\ pc' = [pc EXCEPT ![self] = "Update"]
                       ELSE /\ Drained(mem, self)
                            /\ mem' = ReadBarrier(mem, self)
                            /\ loadOrder' = AfterBarrier(loadOrder, self)
                            /\ pc' = [pc EXCEPT ![self] = "Announce"]
                            /\ UNCHANGED << exclusive, held >>
                 /\ UNCHANGED << clog, sharers, groupFirst, procXid, 
                                 procSubxids, groupMember, groupNext, 
                                 memberXid, memberStatus, memberPage, sem, 
                                 request, asked, answer, applied, timesSet, 
                                 strays, txn, nextidx, head, wakeidx, 
                                 extraWaits, lookups, posts >>

Announce(self) == /\ pc[self] = "Announce"
                  /\ memberXid' = [memberXid EXCEPT ![self] = request[self].xid]
                  /\ memberStatus' = [memberStatus EXCEPT ![self] = request[self].status]
                  /\ IF Memory = "sc"
                        THEN /\ groupMember' = [groupMember EXCEPT ![self] = TRUE]
                             /\ memberPage' = [memberPage EXCEPT ![self] = CalledPage(self)]
                             /\ UNCHANGED << mem, loadOrder >>
                        ELSE /\ mem' = Buffered(Buffered(mem, self, <<"groupMember", self>>, 1),
                                                self, <<"memberPage", self>>, CalledPage(self))
                             /\ loadOrder' = AfterStore(loadOrder, self, <<"groupMember", self>>)
                             /\ UNCHANGED << groupMember, memberPage >>
                  /\ pc' = [pc EXCEPT ![self] = "ReadFirst"]
                  /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                  procXid, procSubxids, groupNext, sem, 
                                  request, asked, answer, applied, timesSet, 
                                  strays, txn, held, nextidx, head, wakeidx, 
                                  extraWaits, lookups, posts >>

ReadFirst(self) == /\ pc[self] = "ReadFirst"
                   /\ nextidx' = [nextidx EXCEPT ![self] = groupFirst]
                   /\ IF nextidx'[self] = None
                         THEN /\ pc' = [pc EXCEPT ![self] = "Link"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "CheckPage"]
                   /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                   procXid, procSubxids, groupMember, 
                                   groupNext, memberXid, memberStatus, 
                                   memberPage, sem, mem, request, asked, 
                                   answer, applied, timesSet, strays, 
                                   loadOrder, txn, held, head, wakeidx, 
                                   extraWaits, lookups, posts >>

CheckPage(self) == /\ pc[self] = "CheckPage"
                   /\ \E load \in Load(self, "memberPage", nextidx[self]):
                        /\ mem' = load.mem
                        /\ IF load.value # CalledPage(self)
                              THEN /\ nextidx' = [nextidx EXCEPT ![self] = None]
                                   /\ pc' = [pc EXCEPT ![self] = "Leave"]
                              ELSE /\ pc' = [pc EXCEPT ![self] = "Link"]
                                   /\ UNCHANGED nextidx
                   /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                   procXid, procSubxids, groupMember, 
                                   groupNext, memberXid, memberStatus, 
                                   memberPage, sem, request, asked, answer, 
                                   applied, timesSet, strays, loadOrder, txn, 
                                   held, head, wakeidx, extraWaits, lookups, 
                                   posts >>

Link(self) == /\ pc[self] = "Link"
              /\ IF Memory = "sc"
                    THEN /\ groupNext' = [groupNext EXCEPT ![self] = nextidx[self]]
                         /\ UNCHANGED << mem, loadOrder >>
                    ELSE /\ mem' = Buffered(mem, self, <<"groupNext", self>>, nextidx[self])
                         /\ loadOrder' = AfterStore(loadOrder, self, <<"groupNext", self>>)
                         /\ UNCHANGED groupNext
              /\ pc' = [pc EXCEPT ![self] = "Push"]
              /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                              procSubxids, groupMember, memberXid, 
                              memberStatus, memberPage, sem, request, asked, 
                              answer, applied, timesSet, strays, txn, held, 
                              nextidx, head, wakeidx, extraWaits, lookups, 
                              posts >>

Push(self) == /\ pc[self] = "Push"
              /\ Drained(mem, self)
              /\ mem' = ReadBarrier(mem, self)
              /\ loadOrder' = AfterBarrier(loadOrder, self)
              /\ IF groupFirst = nextidx[self] \/ ~Has("cas")
                    THEN /\ groupFirst' = self
                         /\ IF nextidx[self] = None
                               THEN /\ pc' = [pc EXCEPT ![self] = "LeaderLock"]
                                    /\ UNCHANGED nextidx
                               ELSE /\ nextidx' = [nextidx EXCEPT ![self] = None]
                                    /\ IF Has("first-wait")
                                          THEN /\ pc' = [pc EXCEPT ![self] = "Sleep"]
                                          ELSE /\ pc' = [pc EXCEPT ![self] = "PeekFlag"]
                    ELSE /\ nextidx' = [nextidx EXCEPT ![self] = groupFirst]
                         /\ IF nextidx'[self] = None
                               THEN /\ pc' = [pc EXCEPT ![self] = "Link"]
                               ELSE /\ pc' = [pc EXCEPT ![self] = "CheckPage"]
                         /\ UNCHANGED groupFirst
              /\ UNCHANGED << clog, exclusive, sharers, procXid, procSubxids, 
                              groupMember, groupNext, memberXid, memberStatus, 
                              memberPage, sem, request, asked, answer, applied, 
                              timesSet, strays, txn, held, head, wakeidx, 
                              extraWaits, lookups, posts >>

PeekFlag(self) == /\ pc[self] = "PeekFlag"
                  /\ \E load \in Load(self, "groupMember", self):
                       /\ mem' = load.mem
                       /\ IF load.value = 0
                             THEN /\ pc' = [pc EXCEPT ![self] = "Return"]
                             ELSE /\ pc' = [pc EXCEPT ![self] = "Sleep"]
                  /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                  procXid, procSubxids, groupMember, groupNext, 
                                  memberXid, memberStatus, memberPage, sem, 
                                  request, asked, answer, applied, timesSet, 
                                  strays, loadOrder, txn, held, nextidx, head, 
                                  wakeidx, extraWaits, lookups, posts >>

Sleep(self) == /\ pc[self] = "Sleep"
               /\ sem[self] > 0
               /\ sem' = [sem EXCEPT ![self] = sem[self] - 1]
               /\ IF Has("sleep-barrier")
                     THEN /\ mem' = ReadBarrier(mem, self)
                     ELSE /\ TRUE
                          /\ mem' = mem
               /\ IF ~Has("member-flag")
                     THEN /\ pc' = [pc EXCEPT ![self] = "Return"]
                     ELSE /\ pc' = [pc EXCEPT ![self] = "CheckFlag"]
               /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                               procSubxids, groupMember, groupNext, memberXid, 
                               memberStatus, memberPage, request, asked, 
                               answer, applied, timesSet, strays, loadOrder, 
                               txn, held, nextidx, head, wakeidx, extraWaits, 
                               lookups, posts >>

CheckFlag(self) == /\ pc[self] = "CheckFlag"
                   /\ \E load \in Load(self, "groupMember", self):
                        /\ mem' = load.mem
                        /\ IF load.value = 1
                              THEN /\ extraWaits' = [extraWaits EXCEPT ![self] = extraWaits[self] + 1]
                                   /\ pc' = [pc EXCEPT ![self] = "Sleep"]
                              ELSE /\ IF extraWaits[self] = 0
                                         THEN /\ pc' = [pc EXCEPT ![self] = "Return"]
                                         ELSE /\ pc' = [pc EXCEPT ![self] = "Repost"]
                                   /\ UNCHANGED extraWaits
                   /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                   procXid, procSubxids, groupMember, 
                                   groupNext, memberXid, memberStatus, 
                                   memberPage, sem, request, asked, answer, 
                                   applied, timesSet, strays, loadOrder, txn, 
                                   held, nextidx, head, wakeidx, lookups, 
                                   posts >>

Repost(self) == /\ pc[self] = "Repost"
                /\ sem' = [sem EXCEPT ![self] = sem[self] + 1]
                /\ extraWaits' = [extraWaits EXCEPT ![self] = extraWaits[self] - 1]
                /\ IF extraWaits'[self] > 0
                      THEN /\ pc' = [pc EXCEPT ![self] = "Repost"]
                      ELSE /\ pc' = [pc EXCEPT ![self] = "Return"]
                /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                                procSubxids, groupMember, groupNext, memberXid, 
                                memberStatus, memberPage, mem, request, asked, 
                                answer, applied, timesSet, strays, loadOrder, 
                                txn, held, nextidx, head, wakeidx, lookups, 
                                posts >>

LeaderLock(self) == /\ pc[self] = "LeaderLock"
                    /\ Free((BankOf(CalledPage(self))))
                    /\ exclusive' = [exclusive EXCEPT ![(BankOf(CalledPage(self)))] = self]
                    /\ held' = [held EXCEPT ![self] = BankOf(CalledPage(self))]
                    /\ Drained(mem, self)
                    /\ mem' = ReadBarrier(mem, self)
                    /\ loadOrder' = AfterBarrier(loadOrder, self)
                    /\ pc' = [pc EXCEPT ![self] = "Detach"]
                    /\ UNCHANGED << clog, sharers, groupFirst, procXid, 
                                    procSubxids, groupMember, groupNext, 
                                    memberXid, memberStatus, memberPage, sem, 
                                    request, asked, answer, applied, timesSet, 
                                    strays, txn, nextidx, head, wakeidx, 
                                    extraWaits, lookups, posts >>

Detach(self) == /\ pc[self] = "Detach"
                /\ head' = [head EXCEPT ![self] = groupFirst]
                /\ nextidx' = [nextidx EXCEPT ![self] = groupFirst]
                /\ groupFirst' = None
                /\ Drained(mem, self)
                /\ mem' = ReadBarrier(mem, self)
                /\ loadOrder' = AfterBarrier(loadOrder, self)
                /\ IF nextidx'[self] = None
                      THEN /\ pc' = [pc EXCEPT ![self] = "LeaderUnlock"]
                      ELSE /\ IF NBanks > 1
                                 THEN /\ pc' = [pc EXCEPT ![self] = "CheckBank"]
                                 ELSE /\ IF Has("update-before-wake")
                                            THEN /\ pc' = [pc EXCEPT ![self] = "Apply"]
                                            ELSE /\ pc' = [pc EXCEPT ![self] = "WakeEarly"]
                /\ UNCHANGED << clog, exclusive, sharers, procXid, procSubxids, 
                                groupMember, groupNext, memberXid, 
                                memberStatus, memberPage, sem, request, asked, 
                                answer, applied, timesSet, strays, txn, held, 
                                wakeidx, extraWaits, lookups, posts >>

CheckBank(self) == /\ pc[self] = "CheckBank"
                   /\ IF Has("bank-switch") /\ BankOf(memberPage[nextidx[self]]) # held[self]
                         THEN /\ exclusive' = [exclusive EXCEPT ![held[self]] = None]
                              /\ held' = [held EXCEPT ![self] = 0]
                              /\ Drained(mem, self)
                              /\ mem' = ReadBarrier(mem, self)
                              /\ loadOrder' = AfterBarrier(loadOrder, self)
                              /\ pc' = [pc EXCEPT ![self] = "SwitchBank"]
                         ELSE /\ IF Has("update-before-wake")
                                    THEN /\ pc' = [pc EXCEPT ![self] = "Apply"]
                                    ELSE /\ pc' = [pc EXCEPT ![self] = "WakeEarly"]
                              /\ UNCHANGED << exclusive, mem, loadOrder, held >>
                   /\ UNCHANGED << clog, sharers, groupFirst, procXid, 
                                   procSubxids, groupMember, groupNext, 
                                   memberXid, memberStatus, memberPage, sem, 
                                   request, asked, answer, applied, timesSet, 
                                   strays, txn, nextidx, head, wakeidx, 
                                   extraWaits, lookups, posts >>

SwitchBank(self) == /\ pc[self] = "SwitchBank"
                    /\ Free((BankOf(memberPage[nextidx[self]])))
                    /\ exclusive' = [exclusive EXCEPT ![(BankOf(memberPage[nextidx[self]]))] = self]
                    /\ held' = [held EXCEPT ![self] = BankOf(memberPage[nextidx[self]])]
                    /\ Drained(mem, self)
                    /\ mem' = ReadBarrier(mem, self)
                    /\ loadOrder' = AfterBarrier(loadOrder, self)
                    /\ IF Has("update-before-wake")
                          THEN /\ pc' = [pc EXCEPT ![self] = "Apply"]
                          ELSE /\ pc' = [pc EXCEPT ![self] = "WakeEarly"]
                    /\ UNCHANGED << clog, sharers, groupFirst, procXid, 
                                    procSubxids, groupMember, groupNext, 
                                    memberXid, memberStatus, memberPage, sem, 
                                    request, asked, answer, applied, timesSet, 
                                    strays, txn, nextidx, head, wakeidx, 
                                    extraWaits, lookups, posts >>

WakeEarly(self) == /\ pc[self] = "WakeEarly"
                   /\ groupMember' = [groupMember EXCEPT ![nextidx[self]] = FALSE]
                   /\ IF nextidx[self] # self
                         THEN /\ sem' = [sem EXCEPT ![nextidx[self]] = sem[nextidx[self]] + 1]
                         ELSE /\ TRUE
                              /\ sem' = sem
                   /\ pc' = [pc EXCEPT ![self] = "Apply"]
                   /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                   procXid, procSubxids, groupNext, memberXid, 
                                   memberStatus, memberPage, mem, request, 
                                   asked, answer, applied, timesSet, strays, 
                                   loadOrder, txn, held, nextidx, head, 
                                   wakeidx, extraWaits, lookups, posts >>

Apply(self) == /\ pc[self] = "Apply"
               /\ LET targets == {XidAt((PageToUpdate(nextidx[self], self)), EntryOf(xid)) : xid \in ({memberXid[nextidx[self]]} \cup procSubxids[nextidx[self]])} IN
                    /\ clog' = [xid \in Xids |-> IF xid \in targets THEN (memberStatus[nextidx[self]]) ELSE clog[xid]]
                    /\ timesSet' = [xid \in Xids |-> timesSet[xid] + Bit(xid \in targets)]
               /\ applied' = [applied EXCEPT ![nextidx[self]] = applied[nextidx[self]] + 1]
               /\ pc' = [pc EXCEPT ![self] = "Advance"]
               /\ UNCHANGED << exclusive, sharers, groupFirst, procXid, 
                               procSubxids, groupMember, groupNext, memberXid, 
                               memberStatus, memberPage, sem, mem, request, 
                               asked, answer, strays, loadOrder, txn, held, 
                               nextidx, head, wakeidx, extraWaits, lookups, 
                               posts >>

Advance(self) == /\ pc[self] = "Advance"
                 /\ \E load \in Load(self, "groupNext", nextidx[self]):
                      /\ nextidx' = [nextidx EXCEPT ![self] = load.value]
                      /\ mem' = load.mem
                 /\ IF nextidx'[self] = None
                       THEN /\ pc' = [pc EXCEPT ![self] = "LeaderUnlock"]
                       ELSE /\ IF NBanks > 1
                                  THEN /\ pc' = [pc EXCEPT ![self] = "CheckBank"]
                                  ELSE /\ IF Has("update-before-wake")
                                             THEN /\ pc' = [pc EXCEPT ![self] = "Apply"]
                                             ELSE /\ pc' = [pc EXCEPT ![self] = "WakeEarly"]
                 /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                                 procSubxids, groupMember, groupNext, 
                                 memberXid, memberStatus, memberPage, sem, 
                                 request, asked, answer, applied, timesSet, 
                                 strays, loadOrder, txn, held, head, wakeidx, 
                                 extraWaits, lookups, posts >>

LeaderUnlock(self) == /\ pc[self] = "LeaderUnlock"
                      /\ exclusive' = [exclusive EXCEPT ![held[self]] = None]
                      /\ held' = [held EXCEPT ![self] = 0]
                      /\ Drained(mem, self)
                      /\ mem' = ReadBarrier(mem, self)
                      /\ loadOrder' = AfterBarrier(loadOrder, self)
                      /\ wakeidx' = [wakeidx EXCEPT ![self] = head[self]]
                      /\ head' = [head EXCEPT ![self] = None]
                      /\ IF wakeidx'[self] = None \/ ~Has("update-before-wake")
                            THEN /\ pc' = [pc EXCEPT ![self] = "Return"]
                            ELSE /\ IF ~Has("link-before-wake")
                                       THEN /\ pc' = [pc EXCEPT ![self] = "ClearFlag"]
                                       ELSE /\ pc' = [pc EXCEPT ![self] = "ReadLink"]
                      /\ UNCHANGED << clog, sharers, groupFirst, procXid, 
                                      procSubxids, groupMember, groupNext, 
                                      memberXid, memberStatus, memberPage, sem, 
                                      request, asked, answer, applied, 
                                      timesSet, strays, txn, nextidx, 
                                      extraWaits, lookups, posts >>

ReadLink(self) == /\ pc[self] = "ReadLink"
                  /\ \E load \in Load(self, "groupNext", wakeidx[self]):
                       /\ nextidx' = [nextidx EXCEPT ![self] = load.value]
                       /\ mem' = load.mem
                  /\ loadOrder' = AfterLoad(loadOrder, self, <<"groupNext", wakeidx[self]>>)
                  /\ pc' = [pc EXCEPT ![self] = "ResetLink"]
                  /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                  procXid, procSubxids, groupMember, groupNext, 
                                  memberXid, memberStatus, memberPage, sem, 
                                  request, asked, answer, applied, timesSet, 
                                  strays, txn, held, head, wakeidx, extraWaits, 
                                  lookups, posts >>

ResetLink(self) == /\ pc[self] = "ResetLink"
                   /\ IF Memory = "sc"
                         THEN /\ groupNext' = [groupNext EXCEPT ![wakeidx[self]] = None]
                              /\ UNCHANGED << mem, loadOrder >>
                         ELSE /\ mem' = Buffered(mem, self, <<"groupNext", wakeidx[self]>>, None)
                              /\ loadOrder' = AfterStore(loadOrder, self, <<"groupNext", wakeidx[self]>>)
                              /\ UNCHANGED groupNext
                   /\ IF ~Has("link-before-wake")
                         THEN /\ wakeidx' = [wakeidx EXCEPT ![self] = nextidx[self]]
                              /\ IF wakeidx'[self] = None
                                    THEN /\ pc' = [pc EXCEPT ![self] = "Return"]
                                    ELSE /\ pc' = [pc EXCEPT ![self] = "ClearFlag"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "ClearFlag"]
                              /\ UNCHANGED wakeidx
                   /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                   procXid, procSubxids, groupMember, 
                                   memberXid, memberStatus, memberPage, sem, 
                                   request, asked, answer, applied, timesSet, 
                                   strays, txn, held, nextidx, head, 
                                   extraWaits, lookups, posts >>

ClearFlag(self) == /\ pc[self] = "ClearFlag"
                   /\ IF Memory = "sc"
                         THEN /\ groupMember' = [groupMember EXCEPT ![wakeidx[self]] = FALSE]
                              /\ UNCHANGED << mem, loadOrder >>
                         ELSE /\ mem' = Buffered(IF Has("write-barrier") THEN WriteBarrier(mem, self) ELSE mem,
                                                 self, <<"groupMember", wakeidx[self]>>, 0)
                              /\ loadOrder' =     IF Has("write-barrier") THEN AfterBarrier(loadOrder, self)
                                              ELSE AfterStore(loadOrder, self, <<"groupMember", wakeidx[self]>>)
                              /\ UNCHANGED groupMember
                   /\ pc' = [pc EXCEPT ![self] = "Post"]
                   /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                   procXid, procSubxids, groupNext, memberXid, 
                                   memberStatus, memberPage, sem, request, 
                                   asked, answer, applied, timesSet, strays, 
                                   txn, held, nextidx, head, wakeidx, 
                                   extraWaits, lookups, posts >>

Post(self) == /\ pc[self] = "Post"
              /\ IF wakeidx[self] # self
                    THEN /\ IF Memory = "sc"
                               THEN /\ sem' = [sem EXCEPT ![wakeidx[self]] = sem[wakeidx[self]] + 1]
                                    /\ mem' = mem
                               ELSE /\ mem' = Buffered(mem, self, <<"sem", wakeidx[self]>>, 1)
                                    /\ sem' = sem
                    ELSE /\ TRUE
                         /\ UNCHANGED << sem, mem >>
              /\ IF ~Has("link-before-wake")
                    THEN /\ pc' = [pc EXCEPT ![self] = "ReadLink"]
                         /\ UNCHANGED wakeidx
                    ELSE /\ wakeidx' = [wakeidx EXCEPT ![self] = nextidx[self]]
                         /\ IF wakeidx'[self] # None
                               THEN /\ pc' = [pc EXCEPT ![self] = "ReadLink"]
                               ELSE /\ pc' = [pc EXCEPT ![self] = "Return"]
              /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                              procSubxids, groupMember, groupNext, memberXid, 
                              memberStatus, memberPage, request, asked, answer, 
                              applied, timesSet, strays, loadOrder, txn, held, 
                              nextidx, head, extraWaits, lookups, posts >>

Leave(self) == /\ pc[self] = "Leave"
               /\ IF Memory = "sc"
                     THEN /\ groupMember' = [groupMember EXCEPT ![self] = FALSE]
                          /\ IF Has("reset-on-leave")
                                THEN /\ groupNext' = [groupNext EXCEPT ![self] = None]
                                ELSE /\ TRUE
                                     /\ UNCHANGED groupNext
                          /\ mem' = mem
                     ELSE /\ LET cleared == Buffered(mem, self, <<"groupMember", self>>, 0) IN
                               mem' = IF Has("reset-on-leave") THEN Buffered(cleared, self, <<"groupNext", self>>, None) ELSE cleared
                          /\ UNCHANGED << groupMember, groupNext >>
               /\ pc' = [pc EXCEPT ![self] = "Lock"]
               /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                               procSubxids, memberXid, memberStatus, 
                               memberPage, sem, request, asked, answer, 
                               applied, timesSet, strays, loadOrder, txn, held, 
                               nextidx, head, wakeidx, extraWaits, lookups, 
                               posts >>

Lock(self) == /\ pc[self] = "Lock"
              /\ Free((BankOf(CalledPage(self))))
              /\ exclusive' = [exclusive EXCEPT ![(BankOf(CalledPage(self)))] = self]
              /\ held' = [held EXCEPT ![self] = BankOf(CalledPage(self))]
              /\ Drained(mem, self)
              /\ mem' = ReadBarrier(mem, self)
              /\ loadOrder' = AfterBarrier(loadOrder, self)
              /\ pc' = [pc EXCEPT ![self] = "Update"]
              /\ UNCHANGED << clog, sharers, groupFirst, procXid, procSubxids, 
                              groupMember, groupNext, memberXid, memberStatus, 
                              memberPage, sem, request, asked, answer, applied, 
                              timesSet, strays, txn, nextidx, head, wakeidx, 
                              extraWaits, lookups, posts >>

Update(self) == /\ pc[self] = "Update"
                /\ LET targets == {XidAt((CalledPage(self)), EntryOf(xid)) : xid \in ({request[self].xid} \cup request[self].subxids)} IN
                     /\ clog' = [xid \in Xids |-> IF xid \in targets THEN (request[self].status) ELSE clog[xid]]
                     /\ timesSet' = [xid \in Xids |-> timesSet[xid] + Bit(xid \in targets)]
                /\ applied' = [applied EXCEPT ![self] = applied[self] + 1]
                /\ pc' = [pc EXCEPT ![self] = "Unlock"]
                /\ UNCHANGED << exclusive, sharers, groupFirst, procXid, 
                                procSubxids, groupMember, groupNext, memberXid, 
                                memberStatus, memberPage, sem, mem, request, 
                                asked, answer, strays, loadOrder, txn, held, 
                                nextidx, head, wakeidx, extraWaits, lookups, 
                                posts >>

Unlock(self) == /\ pc[self] = "Unlock"
                /\ exclusive' = [exclusive EXCEPT ![held[self]] = None]
                /\ held' = [held EXCEPT ![self] = 0]
                /\ Drained(mem, self)
                /\ mem' = ReadBarrier(mem, self)
                /\ loadOrder' = AfterBarrier(loadOrder, self)
                /\ pc' = [pc EXCEPT ![self] = "Return"]
                /\ UNCHANGED << clog, sharers, groupFirst, procXid, 
                                procSubxids, groupMember, groupNext, memberXid, 
                                memberStatus, memberPage, sem, request, asked, 
                                answer, applied, timesSet, strays, txn, 
                                nextidx, head, wakeidx, extraWaits, lookups, 
                                posts >>

Return(self) == /\ pc[self] = "Return"
                /\ IF request[self].xid = procXid[self]
                      THEN /\ procXid' = [procXid EXCEPT ![self] = None]
                           /\ procSubxids' = [procSubxids EXCEPT ![self] = {}]
                           /\ txn' = [txn EXCEPT ![self] = txn[self] + NBackends]
                      ELSE /\ procSubxids' = [procSubxids EXCEPT ![self] = procSubxids[self] \ {request[self].xid}]
                           /\ UNCHANGED << procXid, txn >>
                /\ request' = [request EXCEPT ![self] = NoCall]
                /\ applied' = [applied EXCEPT ![self] = 0]
                /\ IF txn'[self] <= NTxns
                      THEN /\ pc' = [pc EXCEPT ![self] = "Call"]
                      ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                groupMember, groupNext, memberXid, 
                                memberStatus, memberPage, sem, mem, asked, 
                                answer, timesSet, strays, loadOrder, held, 
                                nextidx, head, wakeidx, extraWaits, lookups, 
                                posts >>

Backend(self) == Call(self) \/ TryLock(self) \/ Announce(self)
                    \/ ReadFirst(self) \/ CheckPage(self) \/ Link(self)
                    \/ Push(self) \/ PeekFlag(self) \/ Sleep(self)
                    \/ CheckFlag(self) \/ Repost(self) \/ LeaderLock(self)
                    \/ Detach(self) \/ CheckBank(self) \/ SwitchBank(self)
                    \/ WakeEarly(self) \/ Apply(self) \/ Advance(self)
                    \/ LeaderUnlock(self) \/ ReadLink(self)
                    \/ ResetLink(self) \/ ClearFlag(self) \/ Post(self)
                    \/ Leave(self) \/ Lock(self) \/ Update(self)
                    \/ Unlock(self) \/ Return(self)

Lookup(self) == /\ pc[self] = "Lookup"
                /\ \E xid \in WatchedXids:
                     asked' = [asked EXCEPT ![self] = xid]
                /\ pc' = [pc EXCEPT ![self] = "ShareLock"]
                /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                                procSubxids, groupMember, groupNext, memberXid, 
                                memberStatus, memberPage, sem, mem, request, 
                                answer, applied, timesSet, strays, loadOrder, 
                                txn, held, nextidx, head, wakeidx, extraWaits, 
                                lookups, posts >>

ShareLock(self) == /\ pc[self] = "ShareLock"
                   /\ exclusive[BankOf(PageOf(asked[self]))] = None
                   /\ sharers' = [sharers EXCEPT ![BankOf(PageOf(asked[self]))] = sharers[BankOf(PageOf(asked[self]))] \cup {self}]
                   /\ pc' = [pc EXCEPT ![self] = "ReadStatus"]
                   /\ UNCHANGED << clog, exclusive, groupFirst, procXid, 
                                   procSubxids, groupMember, groupNext, 
                                   memberXid, memberStatus, memberPage, sem, 
                                   mem, request, asked, answer, applied, 
                                   timesSet, strays, loadOrder, txn, held, 
                                   nextidx, head, wakeidx, extraWaits, lookups, 
                                   posts >>

ReadStatus(self) == /\ pc[self] = "ReadStatus"
                    /\ answer' = [answer EXCEPT ![self] = clog[asked[self]]]
                    /\ pc' = [pc EXCEPT ![self] = "ShareUnlock"]
                    /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                    procXid, procSubxids, groupMember, 
                                    groupNext, memberXid, memberStatus, 
                                    memberPage, sem, mem, request, asked, 
                                    applied, timesSet, strays, loadOrder, txn, 
                                    held, nextidx, head, wakeidx, extraWaits, 
                                    lookups, posts >>

ShareUnlock(self) == /\ pc[self] = "ShareUnlock"
                     /\ sharers' = [sharers EXCEPT ![BankOf(PageOf(asked[self]))] = sharers[BankOf(PageOf(asked[self]))] \ {self}]
                     /\ asked' = [asked EXCEPT ![self] = None]
                     /\ answer' = [answer EXCEPT ![self] = "none"]
                     /\ lookups' = [lookups EXCEPT ![self] = lookups[self] + 1]
                     /\ IF lookups'[self] < NLookups
                           THEN /\ pc' = [pc EXCEPT ![self] = "Lookup"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                     /\ UNCHANGED << clog, exclusive, groupFirst, procXid, 
                                     procSubxids, groupMember, groupNext, 
                                     memberXid, memberStatus, memberPage, sem, 
                                     mem, request, applied, timesSet, strays, 
                                     loadOrder, txn, held, nextidx, head, 
                                     wakeidx, extraWaits, posts >>

Reader(self) == Lookup(self) \/ ShareLock(self) \/ ReadStatus(self)
                   \/ ShareUnlock(self)

StrayPost(self) == /\ pc[self] = "StrayPost"
                   /\ \E b \in StrayTargets:
                        /\ sem' = [sem EXCEPT ![b] = sem[b] + 1]
                        /\ strays' = [strays EXCEPT ![b] = strays[b] + 1]
                   /\ posts' = [posts EXCEPT ![self] = posts[self] + 1]
                   /\ IF posts'[self] < NStrays
                         THEN /\ pc' = [pc EXCEPT ![self] = "StrayPost"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                   /\ UNCHANGED << clog, exclusive, sharers, groupFirst, 
                                   procXid, procSubxids, groupMember, 
                                   groupNext, memberXid, memberStatus, 
                                   memberPage, mem, request, asked, answer, 
                                   applied, timesSet, loadOrder, txn, held, 
                                   nextidx, head, wakeidx, extraWaits, lookups >>

Poster(self) == StrayPost(self)

Drain(self) == /\ pc[self] = "Drain"
               /\ \/ /\ \E p \in Backends:
                          \E i \in Drainable(mem, p):
                            LET field == mem[p].stores[i].place[1] IN
                              LET b == mem[p].stores[i].place[2] IN
                                LET value == mem[p].stores[i].value IN
                                  /\ field = "sem" => i = 1
                                  /\ mem' = AfterDrain(mem, p, i, InMemory(field, b), {q \in Backends : pc[q] # "Done"})
                                  /\ loadOrder' = AfterOverwrite(loadOrder, p, <<field, b>>)
                                  /\ IF field = "groupMember"
                                        THEN /\ groupMember' = [groupMember EXCEPT ![b] = value = 1]
                                             /\ UNCHANGED << groupNext, 
                                                             memberPage, sem >>
                                        ELSE /\ IF field = "groupNext"
                                                   THEN /\ groupNext' = [groupNext EXCEPT ![b] = value]
                                                        /\ UNCHANGED << memberPage, 
                                                                        sem >>
                                                   ELSE /\ IF field = "sem"
                                                              THEN /\ sem' = [sem EXCEPT ![b] = sem[b] + 1]
                                                                   /\ UNCHANGED memberPage
                                                              ELSE /\ memberPage' = [memberPage EXCEPT ![b] = value]
                                                                   /\ sem' = sem
                                                        /\ UNCHANGED groupNext
                                             /\ UNCHANGED groupMember
                                  /\ pc' = [pc EXCEPT ![self] = "Drain"]
                  \/ /\ \A p \in Backends : pc[p] = "Done" /\ Drained(mem, p)
                     /\ pc' = [pc EXCEPT ![self] = "Done"]
                     /\ UNCHANGED <<groupMember, groupNext, memberPage, sem, mem, loadOrder>>
               /\ UNCHANGED << clog, exclusive, sharers, groupFirst, procXid, 
                               procSubxids, memberXid, memberStatus, request, 
                               asked, answer, applied, timesSet, strays, txn, 
                               held, nextidx, head, wakeidx, extraWaits, 
                               lookups, posts >>

StoreBuffers(self) == Drain(self)

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in Backends: Backend(self))
           \/ (\E self \in Readers: Reader(self))
           \/ (\E self \in Posters: Poster(self))
           \/ (\E self \in Hardware: StoreBuffers(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Backends : WF_vars((pc[self] # "Call") /\ Backend(self))
        /\ \A self \in Readers : WF_vars((pc[self] # "Lookup") /\ Reader(self))
        /\ \A self \in Hardware : WF_vars(StoreBuffers(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION

-----------------------------------------------------------------------------
(* The refinement.                                                          *)

Atomic == INSTANCE AtomicClog
  WITH Writers <- Backends, status <- clog, call <- [p \in Backends \cup Readers |-> CallOf(p)]

\* Atomic!Spec, with the cheap case first: a step that changes none of these
\* variables leaves the abstract state alone.
Observable == <<clog, request, applied, asked, answer>>
Linearizable == Atomic!Init /\ [][UNCHANGED Observable \/ [Atomic!Next]_Atomic!vars]_Observable

-----------------------------------------------------------------------------
(* What the spec itself rests on.                                           *)

TypeOK ==
  LET BackendOrNone == Backends \cup {None}
      Status == {"none", "in progress", "committed", "aborted"}
  IN
  /\ clog \in [Xids -> Status \ {"none"}]
  /\ exclusive \in [Banks -> BackendOrNone] /\ sharers \in [Banks -> SUBSET ProcSet]
  /\ groupFirst \in BackendOrNone
  /\ \A b \in Backends :
       /\ {procXid[b], memberXid[b], request[b].xid} \subseteq Xids \cup {None}
       /\ procSubxids[b] \cup request[b].subxids \subseteq Xids
       /\ {memberStatus[b], request[b].status} \subseteq Status
       /\ groupMember[b] \in BOOLEAN /\ memberPage[b] \in 0..NPages /\ held[b] \in 0..NBanks
       /\ {groupNext[b], nextidx[b], head[b], wakeidx[b]} \subseteq BackendOrNone
       /\ sem[b] \in 0 .. NStrays + 1 /\ extraWaits[b] \in 0..NStrays /\ strays[b] \in 0..NStrays
       /\ txn[b] \in Nat /\ applied[b] \in Nat
  /\ \A r \in Readers : asked[r] \in Xids \cup {None} /\ answer[r] \in Status /\ lookups[r] \in 0..NLookups
  /\ timesSet \in [Xids -> Nat] /\ posts \in [Posters -> 0..NStrays]
  /\ IsMemory(mem, Backends)

\* This is what lets one label make a whole page update.
HoldsAlone(b, page) == exclusive[BankOf(page)] = b /\ sharers[BankOf(page)] = {}
UpdatesUnderLock ==
  \A b \in Backends :
    /\ pc[b] = "Update" => HoldsAlone(b, CalledPage(b))
    /\ pc[b] = "Apply" => HoldsAlone(b, PageToUpdate(nextidx[b], b))

\* What hides a PGPROC's fields is not a lock, but that no list leads to it.
\* A link that b has walked and reset leads nowhere, even if the reset is still in b's buffer.
OffEveryList(b) ==
  /\ groupFirst # b
  /\ \A other \in Linked : groupNext[other] # b \/ Positions(mem[b].stores, <<"groupNext", other>>) # {}
  /\ \A leader \in Backends : pc[leader] \in {"CheckBank", "SwitchBank", "Apply"} => nextidx[leader] # b

MayTakeStep(p) ==
  CASE pc[p] \in {"Call", "Announce", "Leave", "Return"} -> OffEveryList(p)
    [] pc[p] = "ReadStatus" -> LET bank == BankOf(PageOf(asked[p])) IN p \in sharers[bank] /\ exclusive[bank] = None
    [] OTHER -> TRUE

HoldsNothing(p) ==
  /\ \A bank \in Banks : exclusive[bank] # p /\ p \notin sharers[bank]
  /\ p \in Backends /\ Drained(mem, p) => ~groupMember[p]

\* A page changes only under its lock, whatever the label. Every other step that merges
\* accesses has what hides them, and no call leaves a lock or its flag behind.
StepsUnderLock ==
  [][\A p \in Backends \cup Readers : pc'[p] # pc[p] =>
       /\ UNCHANGED clog \/ \A xid \in Xids : clog'[xid] # clog[xid] => HoldsAlone(p, PageOf(xid))
       /\ MayTakeStep(p)
       /\ pc'[p] \in {"Call", "Lookup", "Done"} => HoldsNothing(p)']_vars
=============================================================================
