extends Node
## Carries tickets from the server's [ReelRecorder] to each client's [ReelReplay]. A ticket has all
## that it takes to play one replay: where the match is, a token, and what to ask for.
##
## An RPC needs its node at the same path on both sides. So there is one mailbox for each
## [MultiplayerAPI], at its root, and a game may put Reel's own nodes wherever it likes.

signal received(ticket: Dictionary)

const Mailbox := preload("mailbox.gd")

const _META: StringName = &"_reel_mailbox"

## Where the latest match is, as ReelNativeReader takes it, and its id.
var source: Dictionary = {}
var match_id: String = ""
## The request for the kill cam of this peer's latest death in that match.
var kill_cam: Dictionary = {}


static func of(node: Node) -> Mailbox:
	var home: Node = node.get_tree().root
	var api := node.multiplayer as SceneMultiplayer
	if api != null and not api.root_path.is_empty():
		home = node.get_node(api.root_path)
	if not home.has_meta(_META):
		var mailbox := Mailbox.new()
		mailbox.name = "ReelMailbox"
		home.set_meta(_META, mailbox)
		home.add_child.call_deferred(mailbox, false, INTERNAL_MODE_BACK)
	return home.get_meta(_META)


func remember(new_source: Dictionary, new_match_id: String) -> void:
	if new_match_id != match_id:
		kill_cam = {}
	source = new_source
	match_id = new_match_id


@rpc("authority", "call_local", "reliable")
func deliver(ticket: Dictionary) -> void:
	# A server may name a service, but never a file of this machine's.
	remember({url = ticket.url, token = ticket.token, tls_roots = ticket.tls_roots}, str(ticket.id))
	var request: Dictionary = ticket.request
	if request.kind == "kill_cam":
		kill_cam = request
	received.emit(ticket)
