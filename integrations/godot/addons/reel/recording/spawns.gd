extends RefCounted
## Finds which spawner made a node, and with what data.

const NetworkProbe := preload("network_probe.gd")

# On a node that a client spawned: its spawner, and the data that the spawn function was given.
const _SPAWNER_META: StringName = &"_reel_spawner"
const _DATA_META: StringName = &"_reel_spawn_data"

var _writer: ReelNativeWriter
var _probe := NetworkProbe.get_shared()
var _spawners: Dictionary[Node, bool] = {}
var _warned: Dictionary[NodePath, bool] = {}


func _init(writer: ReelNativeWriter) -> void:
	_writer = writer


func watch(spawner: MultiplayerSpawner) -> void:
	_spawners[spawner] = true


func forget(node: Node) -> void:
	_spawners.erase(node)


## Godot keeps nothing of what another peer has spawned, so that has to be caught as it arrives. A
## spawner may be given to a peer, or given a function, on any tick.
func update() -> void:
	for spawner: MultiplayerSpawner in _spawners:
		if spawner.get_multiplayer_authority() == MultiplayerPeer.TARGET_PEER_SERVER:
			continue
		if not spawner.spawned.is_connected(_note_spawner):
			spawner.spawned.connect(_note_spawner.bind(spawner))
		var spawn: Callable = spawner.spawn_function
		if spawn.is_valid() and spawn.get_method() != &"_spawn_and_note":
			spawner.spawn_function = _spawn_and_note.bind(spawn)


## Returns the node's spawner, or null.
func find_spawner(node: Node) -> MultiplayerSpawner:
	if node.has_meta(_SPAWNER_META) and node.get_meta(_SPAWNER_META) is MultiplayerSpawner:
		return node.get_meta(_SPAWNER_META)
	return _probe.find_spawner(node)


func describe(entity: int, node: Node) -> void:
	var spawner: MultiplayerSpawner = find_spawner(node)
	if spawner == null:
		return
	_writer.set_value(entity, "spawn", "spawner", str(node.get_parent().get_path_to(spawner)))
	var data: Array = node.get_meta(_DATA_META, [])
	if spawner.get_multiplayer_authority() == MultiplayerPeer.TARGET_PEER_SERVER:
		data = _probe.get_spawn_data(spawner, node)
	if not _writer.can_record(data):
		_warn_once(spawner.get_path())
		data = []
	_writer.set_value(entity, "spawn", "data", data)


static func _note_spawner(node: Node, spawner: MultiplayerSpawner) -> void:
	node.set_meta(_SPAWNER_META, spawner)


static func _spawn_and_note(data: Variant, spawn: Callable) -> Node:
	var untouched: Array = [data].duplicate(true)
	var node: Node = spawn.call(data)
	if node != null:
		node.set_meta(_DATA_META, untouched)
	return node


func _warn_once(spawner: NodePath) -> void:
	if spawner not in _warned:
		_warned[spawner] = true
		var why: String = "it holds an Object, an RID, a Callable or a Signal"
		push_warning("Reel: the spawn data of %s is not recorded: %s." % [spawner, why])
