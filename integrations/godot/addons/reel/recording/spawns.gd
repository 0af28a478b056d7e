extends RefCounted
## Finds which spawner made a node, and with what data.

const NetworkProbe := preload("network_probe.gd")

# On a node that a client spawned: its spawner, and the data that the spawn function was given.
const _SPAWNER_META: StringName = &"_reel_spawner"
const _DATA_META: StringName = &"_reel_spawn_data"

var _writer: ReelNativeWriter
var _probe: NetworkProbe
var _warned: Dictionary[NodePath, bool] = {}


func _init(writer: ReelNativeWriter, probe: NetworkProbe) -> void:
	_writer = writer
	_probe = probe


## Godot keeps nothing of what another peer has spawned, so that has to be caught as it arrives.
static func watch(spawner: MultiplayerSpawner) -> void:
	if spawner.is_multiplayer_authority() or spawner.has_meta(_SPAWNER_META):
		return
	spawner.set_meta(_SPAWNER_META, true)
	spawner.spawned.connect(func(node: Node) -> void: node.set_meta(_SPAWNER_META, spawner))
	var spawn: Callable = spawner.spawn_function
	if spawn.is_valid():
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


static func _spawn_and_note(data: Variant, spawn: Callable) -> Node:
	var untouched: Array = [data].duplicate(true)
	var node: Node = spawn.call(data)
	if node != null:
		node.set_meta(_DATA_META, untouched)
	return node


func _warn_once(spawner: NodePath) -> void:
	if spawner not in _warned:
		_warned[spawner] = true
		push_warning(
			"Reel: the spawn data of %s is not recorded: it holds an Object, an RID, a Callable or a Signal."
			% spawner
		)
