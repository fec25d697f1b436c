"""How OpenRig words what it types into a seat's terminal."""

MESSAGE = "From: lead@shop\nTo: builder@shop\n---\n"
HANDOFF = f"{MESSAGE}Queue handoff: "
WATCHDOG = "Workflow keepalive: "
