extends RefCounted
## Finds out two things that Godot knows and does not tell scripts: whom a synchronizer's filters
## let see it, and what data a node was spawned with.
##
## Each question is put to a [SceneMultiplayer] of the probe's own, whose peers are imaginary. The
## game's own is never touched, and nothing is sent.

const NetworkProbe := preload("network_probe.gd")
const UnpluggedPeer := preload("../common/unplugged_peer.gd")

# A spawn packet has a command, the scene's index, three numbers, the name's length, and the name.
# For a custom spawn, the data's length and the data follow.
const _SCENE_INDEX_OFFSET: int = 1
const _NAME_LENGTH_OFFSET: int = 14
const _CUSTOM_SCENE_INDEX: int = 255
const _TYPE_MASK: int = 0x3f

static var _shared: NetworkProbe

var _spawn_peer := UnpluggedPeer.new(MultiplayerPeer.TARGET_PEER_SERVER)
var _spawn_api := SceneMultiplayer.new()

var _visibility_peer := UnpluggedPeer.new(UnpluggedPeer.NOBODY)
var _visibility_api := SceneMultiplayer.new()
var _peers := PackedInt32Array()
var _refused: Array[int] = []


func _init() -> void:
	_spawn_api.root_path = ^"/root"
	_spawn_api.multiplayer_peer = _spawn_peer
	_spawn_peer.peer_connected.emit(UnpluggedPeer.NOBODY)

	_visibility_api.root_path = ^"/root"
	_visibility_api.multiplayer_peer = _visibility_peer


## There is one, which outlasts every node that it has looked at. In an exported game, Godot may
## report errors when a SceneMultiplayer is freed before the nodes that it knows.
static func get_shared() -> NetworkProbe:
	if _shared == null:
		_shared = NetworkProbe.new()
	return _shared


## Returns the ones of [param peers] that the synchronizer is hidden from. It also has 0, unless
## anyone at all may see it. [param stand_in] is any node in the tree that has no RPCs of its own.
func get_refused_peers(
	synchronizer: MultiplayerSynchronizer, peers: PackedInt32Array, stand_in: Node
) -> Array[int]:
	if synchronizer.public_visibility and not _may_have_filters(synchronizer):
		return []
	_set_peers(peers)
	# Before it sends an RPC to a peer, Godot asks the node's synchronizers in turn, until one
	# agrees. So the second one is asked about exactly the peers that the first refuses.
	_refused = []
	var listener := MultiplayerSynchronizer.new()
	listener.add_visibility_filter(_note_refusal)
	stand_in.rpc_config(&"get_name", {rpc_mode = MultiplayerAPI.RPC_MODE_AUTHORITY})
	_visibility_api.object_configuration_add(stand_in, synchronizer)
	_visibility_api.object_configuration_add(stand_in, listener)
	_visibility_api.rpc(MultiplayerPeer.TARGET_PEER_BROADCAST, stand_in, &"get_name")
	_visibility_api.object_configuration_remove(stand_in, listener)
	_visibility_api.object_configuration_remove(stand_in, synchronizer)
	listener.free()
	return _refused


## Returns the server's spawner that spawned the node, or null.
func find_spawner(node: Node) -> MultiplayerSpawner:
	for connection: Dictionary in node.tree_exiting.get_connections():
		var handler: Callable = connection.callable
		var spawner := handler.get_object() as MultiplayerSpawner
		# A spawner's script may have a handler of its own. The engine's has the node's id bound.
		if spawner != null and handler.get_bound_arguments() == [node.get_instance_id()]:
			return spawner
	return null


## Returns what was passed to [method MultiplayerSpawner.spawn], as an array of one. It is empty if
## the node came from the spawner's list of scenes.
func get_spawn_data(spawner: MultiplayerSpawner, node: Node) -> Array:
	if not spawner.spawn_function.is_valid():
		return []
	# Godot sends a spawn when the node becomes ready, which this one has been for a while.
	_spawn_api.object_configuration_add(node, spawner)
	var send: Callable = node.ready.get_connections().back().callable
	node.ready.disconnect(send)
	send.call()
	var packet: PackedByteArray = _spawn_peer.last_packet
	_spawn_api.object_configuration_remove(node, spawner)

	if packet[_SCENE_INDEX_OFFSET] != _CUSTOM_SCENE_INDEX:
		return []
	var name_end: int = _NAME_LENGTH_OFFSET + 4 + packet.decode_u32(_NAME_LENGTH_OFFSET)
	return [_decode(packet.slice(name_end + 4))]


# A synchronizer with filters runs them on every frame, unless it has been told not to.
static func _may_have_filters(synchronizer: MultiplayerSynchronizer) -> bool:
	return (
		synchronizer.is_processing_internal()
		or synchronizer.is_physics_processing_internal()
		or synchronizer.visibility_update_mode == MultiplayerSynchronizer.VISIBILITY_PROCESS_NONE
	)


# Packets shorten bools and ints, and have anything else as var_to_bytes does.
static func _decode(bytes: PackedByteArray) -> Variant:
	match [bytes[0] & _TYPE_MASK, bytes.size() - 1]:
		[TYPE_BOOL, _]:
			return bytes[0] > _TYPE_MASK
		[TYPE_INT, 1]:
			return bytes.decode_s8(1)
		[TYPE_INT, 2]:
			return bytes.decode_s16(1)
		[TYPE_INT, 4]:
			return bytes.decode_s32(1)
		[TYPE_INT, 8]:
			return bytes.decode_s64(1)
	return bytes_to_var(bytes)


func _set_peers(peers: PackedInt32Array) -> void:
	if peers == _peers:
		return
	for peer: int in _peers:
		_visibility_peer.peer_disconnected.emit(peer)
	for peer: int in peers:
		_visibility_peer.peer_connected.emit(peer)
	_peers = peers


func _note_refusal(peer: int) -> bool:
	_refused.append(peer)
	return false
