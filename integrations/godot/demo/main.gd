class_name Main
extends Node
## Bolt Tag, a small shooter. It hosts a match of bots on this machine, or joins one.
##
## After a [code]--[/code], it takes [code]--join[/code], [code]--port=N[/code] and
## [code]--bots=N[/code].

const ADDRESS: String = "127.0.0.1"

var peer := ENetMultiplayerPeer.new()

@onready var arena: Arena = $Arena


static func get_option(option: String, default: int) -> int:
	for argument: String in OS.get_cmdline_user_args():
		if argument.get_slice("=", 0) == option:
			return argument.get_slice("=", 1).to_int()
	return default


func _ready() -> void:
	# This is all that the game knows of Reel, and it runs as well without.
	var has_reel: bool = DirAccess.dir_exists_absolute("res://addons/reel")
	if has_reel and "--no-reel" not in OS.get_cmdline_user_args():
		var kill_cams: GDScript = load("res://kill_cams.gd")
		var node: Node = kill_cams.new()
		node.name = "KillCams"
		add_child(node)

	var port: int = get_option("--port", 7430)
	var is_client: bool = "--join" in OS.get_cmdline_user_args()
	peer.set_bind_ip(ADDRESS)
	var error: Error = peer.create_client(ADDRESS, port) if is_client else peer.create_server(port)
	if error != OK:
		printerr("Port %d cannot be used: %s" % [port, error_string(error)])
		get_tree().quit(1)
		return
	multiplayer.multiplayer_peer = peer
	multiplayer.server_disconnected.connect(get_tree().quit)
	if not is_client:
		arena.host(get_option("--bots", 4), DisplayServer.get_name() != "headless")
