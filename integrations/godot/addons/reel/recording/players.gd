extends RefCounted
## Works out which nodes are players, and which peer plays each.

signal added(tracked: TrackedNode)

const Nodes := preload("../common/nodes.gd")
const TrackedNode := preload("tracked_node.gd")

const GROUPS: Array[StringName] = [&"reel_players", &"players", &"player"]

## What games call the properties that Reel's tools show, by their role.
const PROPERTIES: Dictionary[String, Array] = {
	"name": [&"player_name", &"nickname", &"display_name", &"username"],
	"team": [&"team", &"team_id"],
	"health": [&"health", &"hp", &"current_health"],
	"score": [&"score"],
}

const _ID_META: StringName = &"_reel_former_player"
const _PEER_PROPERTIES: Array[StringName] = [&"peer_id", &"player_id", &"peer", &"player"]

var _writer: ReelNativeWriter
var _multiplayer: MultiplayerAPI
var _present: Array[TrackedNode] = []
var _ids_by_peer: Dictionary[int, String] = {}
## What the game has said of its players, by their nodes' instance ids.
var _declared: Dictionary[int, Dictionary] = {}


func _init(
	writer: ReelNativeWriter, multiplayer: MultiplayerAPI, declared: Dictionary[int, Dictionary]
) -> void:
	_writer = writer
	_multiplayer = multiplayer
	_declared = declared


## Whether the game has said that the node is a player.
func is_marked(node: Node) -> bool:
	return _declared.has(node.get_instance_id()) or GROUPS.any(node.is_in_group)


## [param anchor] is the node whose position stands for it, or null.
func looks_like_player(node: Node, anchor: Node) -> bool:
	if is_marked(node):
		return true
	if anchor == null:
		return false
	# A peer has one player. Anything else that it has authority over is a projectile or the like.
	var peer: int = _guess_peer(node, anchor)
	if peer != 0 and _find_by_peer(peer) == null:
		return true
	return Nodes.is_moving_body(anchor) and Nodes.find_first(node, "Camera") != null


## Makes the node a player, or takes in what the game has said of it since.
func add(tracked: TrackedNode) -> void:
	var details: Dictionary = _declared.get(tracked.node.get_instance_id(), {})
	var is_new: bool = tracked.player.is_empty()
	if is_new or details.has("peer"):
		tracked.peer = details.get("peer", _guess_peer(tracked.node, tracked.anchor))
	if is_new:
		tracked.player = str(details.get("id", _make_id(tracked)))
		_writer.set_player(tracked.entity, tracked.player)
		_present.append(tracked)
		_watch_name(tracked)
	if tracked.peer != 0:
		_ids_by_peer[tracked.peer] = tracked.player
	for role: String in ["name", "team"]:
		if details.has(role):
			_writer.unwatch(tracked.entity, "player_" + role, role)
			_writer.set_value(tracked.entity, "player_" + role, role, details[role])
	added.emit(tracked)


func remove(tracked: TrackedNode) -> void:
	_present.erase(tracked)
	tracked.node.set_meta(_ID_META, tracked.player)


## Returns the id of a player whose node has left the tree, or nothing.
func get_former_id(node: Node) -> String:
	return node.get_meta(_ID_META, "")


## Whether any node has ever been this peer's player.
func has_peer(peer: int) -> bool:
	return peer in _ids_by_peer or find(get_id(peer)) != null


func is_declared(node: Node, role: String) -> bool:
	var details: Dictionary = _declared.get(node.get_instance_id(), {})
	return details.has(role)


## Returns the player's node, or null.
func find(id: String) -> TrackedNode:
	for tracked: TrackedNode in _present:
		if tracked.player == id:
			return tracked
	return null


func get_id(peer: int) -> String:
	if peer == MultiplayerPeer.TARGET_PEER_SERVER and peer not in _ids_by_peer:
		var host: TrackedNode = _find_host()
		if host != null:
			return host.player
	return _ids_by_peer.get(peer, str(peer))


## Returns the peer who should be shown this player's kill cams, or 0.
func get_peer(id: String) -> int:
	var tracked: TrackedNode = find(id)
	if tracked != null and tracked.peer == 0 and _has_screen() and tracked == _find_host():
		return MultiplayerPeer.TARGET_PEER_SERVER
	if tracked != null:
		return tracked.peer
	for peer: int in _ids_by_peer.keys() + Array(_multiplayer.get_peers()):
		if get_id(peer) == id:
			return peer
	return 0


## Returns the peers who can be shown a clip. A dedicated server is not one.
func get_watching_peers() -> PackedInt32Array:
	var peers: PackedInt32Array = _multiplayer.get_peers()
	if _has_screen():
		peers.append(MultiplayerPeer.TARGET_PEER_SERVER)
	return peers


## Returns the ids of the players who are played on the server, and so are sent nothing.
func get_local_ids() -> Array[String]:
	var ids: Array[String] = []
	for tracked: TrackedNode in _present:
		if tracked.peer <= MultiplayerPeer.TARGET_PEER_SERVER:
			ids.append(tracked.player)
	return ids


func _guess_peer(node: Node, anchor: Node) -> int:
	var claims: Array = [str(node.name).to_int() if str(node.name).is_valid_int() else 0]
	claims.append_array(_PEER_PROPERTIES.map(node.get))
	var peers: PackedInt32Array = _multiplayer.get_peers()
	var holders: Array[Node] = [node]
	if Nodes.is_moving_body(anchor):
		holders.append_array(Nodes.find_all(node, "MultiplayerSynchronizer"))
	for holder: Node in holders:
		if holder.get_multiplayer_authority() in peers:
			return holder.get_multiplayer_authority()
	for claim: Variant in claims:
		if claim is int and claim in peers:
			return claim
	# Any other name of the host's is known only later: see _find_host.
	return MultiplayerPeer.TARGET_PEER_SERVER if node.name == &"1" else 0


func _find_by_peer(peer: int) -> TrackedNode:
	for tracked: TrackedNode in _present:
		if tracked.peer == peer and not tracked.node.is_queued_for_deletion():
			return tracked
	return null


# The server has authority over bots too, so its own player has to be told by other signs.
func _find_host() -> TrackedNode:
	var candidates: Array[TrackedNode] = _present.filter(
		func(tracked: TrackedNode) -> bool: return tracked.peer == 0
	)
	for is_host: Callable in [_is_numbered_as_host, _is_on_screen]:
		for tracked: TrackedNode in candidates:
			if is_host.call(tracked.node):
				return tracked
	return null


# As "Player_1" is, beside a client's "Player_73210".
func _is_numbered_as_host(node: Node) -> bool:
	for other: TrackedNode in _present:
		if other.peer <= MultiplayerPeer.TARGET_PEER_SERVER:
			continue
		var other_name: String = other.node.name
		if other_name.replace(str(other.peer), "1") == node.name:
			return true
		for property: StringName in _PEER_PROPERTIES:
			if is_same(other.node.get(property), other.peer) and is_same(node.get(property), 1):
				return true
	return false


func _make_id(tracked: TrackedNode) -> String:
	if tracked.peer != 0 and _find_by_peer(tracked.peer) == null:
		return _ids_by_peer.get(tracked.peer, str(tracked.peer))
	var id: String = tracked.node.name
	var namesake: TrackedNode = find(id)
	if namesake == null or namesake.node.is_queued_for_deletion():
		return id
	return "%s#%d" % [id, tracked.entity]


# A name is no secret, so it need not be synchronized. A team, health or score must be.
func _watch_name(tracked: TrackedNode) -> void:
	for property: StringName in PROPERTIES.name:
		if property in tracked.node:
			_writer.watch(tracked.entity, "player_name", "name", tracked.node, [property])
			return


static func _has_screen() -> bool:
	return DisplayServer.get_name() != "headless"


static func _is_on_screen(node: Node) -> bool:
	if not _has_screen():
		return false
	var viewport: Viewport = node.get_viewport()
	for camera: Node in [viewport.get_camera_2d(), viewport.get_camera_3d()]:
		if camera != null and node.is_ancestor_of(camera):
			return true
	return false
