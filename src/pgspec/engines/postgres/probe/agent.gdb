# Runs inside gdb, and answers each line from debugger.py with one. gdb's machine interface would
# cost several times as much, as it writes a byte at a time.
set auto-load off
set auto-solib-add off
set breakpoint always-inserted on
set displaced-stepping off
handle all nostop noprint pass
python
import os

made, stops = {}, []
gdb.events.stop.connect(stops.append)


def make(trap):
    kind, place = trap.split(" ")
    if kind == "break":
        point = gdb.Breakpoint(place, internal=True)
    else:
        access = gdb.WP_ACCESS if kind == "awatch" else gdb.WP_WRITE
        point = gdb.Breakpoint(place, gdb.BP_WATCHPOINT, access, internal=True)
    point.silent = True
    return point


def resume(*traps):
    # A watch compares with the value that it saw last, and others may have run since.
    for trap in list(made):
        if trap not in traps or trap.startswith("watch"):
            made.pop(trap).delete()
    for trap in traps:
        if trap not in made:
            made[trap] = make(trap)
    stops.clear()
    gdb.execute("continue", to_string=True)
    hit = getattr(stops[-1], "breakpoints", ()) if stops else ()
    for trap in traps:
        if made[trap] in hit:
            return trap
    raise RuntimeError("the backend has ended")


requests = {
    "attach": lambda pid: gdb.execute("attach " + pid, to_string=True) and "",
    "entry": lambda function: int(gdb.parse_and_eval("(long)&" + function)),
    "caller": lambda: gdb.newest_frame().older().pc(),
    "resume": resume,
}
for line in os.fdopen(0):
    request, *arguments = line.strip().split(",")
    try:
        answer = "done %s" % requests[request](*arguments)
    except Exception as error:
        answer = "fail %s" % " ".join(str(error).split())
    os.write(1, ("\n@%s\n" % answer).encode())
end
