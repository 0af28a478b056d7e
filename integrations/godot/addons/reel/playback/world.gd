extends RefCounted
## Keeps a replay's nodes in step with the recording's entities.

signal root_made(node: Node)

const Animations := preload("animations.gd")
const Effects := preload("effects.gd")
const Fields := preload("fields.gd")
const NodeFactory := preload("node_factory.gd")
const ReplayedNode := preload("replayed_node.gd")
const ReplayedSynchronizer := preload("replayed_synchronizer.gd")
const Scenery := preload("scenery.gd")
const Stage := preload("stage.gd")

var root: ReplayedNode

var _stage: Stage
var _fields: Fields
var _factory: NodeFactory
var _scenery: Scenery
var _effects: Effects
var _tick_rate: float

var _nodes: Dictionary[int, ReplayedNode] = {}
var _synchronizers: Dictionary[int, ReplayedSynchronizer] = {}
var _synchronizers_by_node: Dictionary[int, Array] = {}
var _players: Dictionary[String, ReplayedNode] = {}

## The tick that the nodes are being brought to, and what is left to do for it.
var _tick: int = -1
var _unread: Array[int] = []
var _unmade: Array[ReplayedNode] = []
var _waiting_effects: Array[int] = []


func _init(stage: Stage, reader: ReelNativeReader, factory: NodeFactory, tick_rate: float) -> void:
	_stage = stage
	_fields = Fields.new(reader)
	_factory = factory
	_scenery = Scenery.new(factory)
	_effects = Effects.new(_fields, stage.api)
	_tick_rate = tick_rate


## Goes straight to a tick, with none of the effects on the way, and with its own only if
## [param plays_effects]. Follow it with [method catch_up].
func jump_to(tick: int, plays_effects: bool) -> void:
	for replayed: ReplayedNode in _nodes.values():
		if replayed.last_effect_tick > tick:
			_undo_effects(replayed)
	_begin_tick(tick, plays_effects)
	for replayed: ReplayedNode in _nodes.values():
		if not replayed.exists():
			_unmade.append(replayed)  # It has been undone, or its own script has freed it.
			continue
		for synchronizer: ReplayedSynchronizer in _get_synchronizers(replayed):
			synchronizer.apply_initial(tick)
		_set_age(replayed)


## Plays each tick up to [param tick], until the [param deadline] in microseconds. It returns
## whether it got there. If not, call it again on the next frame.
func catch_up(tick: int, deadline: int) -> bool:
	while _finish_tick(deadline):
		if _tick >= tick:
			return true
		_begin_tick(_tick + 1, true)
	return false


## Sets what changes smoothly. [param tick] is less than one past the tick that was caught up to.
func apply(tick: float) -> void:
	for replayed: ReplayedNode in _nodes.values():
		if replayed.exists():
			replayed.apply(_get_synchronizers(replayed), tick)


## Returns a player who is in the replay on this tick, or null.
func find_player(id: String) -> ReplayedNode:
	var replayed: ReplayedNode = _players.get(id)
	return replayed if replayed != null and replayed.exists() else null


## Returns the node that is going to be this player, or null. A turret or the like becomes one only
## when it kills, and then takes its node's name for an id.
func find_future_player(id: String) -> ReplayedNode:
	for replayed: ReplayedNode in _nodes.values():
		if replayed.path.get_file() == id and replayed.player.is_empty() and replayed.exists():
			return replayed
	return null


func get_player_ids() -> PackedStringArray:
	return PackedStringArray(_players.keys().filter(find_player))


## Returns what is slow to free all at once: the nodes that the replay made, parents first, and its
## own records of them.
func get_remains() -> Array:
	var remains: Array = _synchronizers.values() + _nodes.values()
	for replayed: ReplayedNode in _nodes.values():
		if replayed.is_made and replayed.exists():
			remains.append(replayed.node)
	return remains


func _begin_tick(tick: int, plays_effects: bool) -> void:
	_tick = tick
	var changes: Dictionary = _fields.reader.get_changes(tick)
	for entity: int in changes.changed:
		if entity in _synchronizers:
			_synchronizers[entity].apply_discrete(tick)
		elif entity in _nodes:
			_note_player(_nodes[entity])
	# A node's last effect comes before its end. An effect may also make a node that is to appear.
	var appeared: Array = changes.appeared
	_unread.assign(appeared)
	for entity: int in _unread if plays_effects else []:
		var is_effect: bool = "effect" in _fields.reader.get_components(tick, entity)
		if is_effect and not _effects.play(entity, tick, _nodes):
			_waiting_effects.append(entity)
	var ended: Array = changes.ended
	ended.reverse()  # Children first.
	for entity: int in ended:
		_end(entity)
	_factory.free_spares()


func _finish_tick(deadline: int) -> bool:
	while not _unread.is_empty():
		if Time.get_ticks_usec() > deadline:
			return false
		_add(_unread[0], _fields.reader.get_components(_tick, _unread[0]))
		_unread.pop_front()
	# Parents have lower ids, so they come first.
	while not _unmade.is_empty():
		if Time.get_ticks_usec() > deadline or not _make_or_find(_unmade[0]):
			return false
		_unmade.pop_front()
	_scenery.remove_freed()
	for entity: int in _waiting_effects:
		_effects.play(entity, _tick, _nodes)
	_waiting_effects.clear()
	return true


func _add(entity: int, components: Array) -> void:
	if "node" in components:
		var replayed := ReplayedNode.new(_fields, entity, _tick, components)
		_nodes[entity] = replayed
		_unmade.append(replayed)
		_note_player(replayed)
	elif "synchronizer" in components:
		components.erase("synchronizer")
		_add_synchronizer(entity, str(components[0]) if components else "")
	elif "freed" in components:
		var holder: ReplayedNode = _nodes.get(_fields.get_int(_tick, entity, "freed", "node"))
		_scenery.add_freed(entity, holder, _fields.get_text(_tick, entity, "freed", "path"))


func _add_synchronizer(entity: int, component: String) -> void:
	var synchronizer := ReplayedSynchronizer.new(_fields.reader, entity, component)
	synchronizer.node_entity = _fields.get_int(_tick, entity, "synchronizer", "node")
	synchronizer.path = _fields.get_text(_tick, entity, "synchronizer", "path")
	_synchronizers[entity] = synchronizer
	var siblings: Array = _synchronizers_by_node.get_or_add(synchronizer.node_entity, [])
	siblings.append(synchronizer)
	var replayed: ReplayedNode = _nodes.get(synchronizer.node_entity)
	if replayed != null and replayed.exists():
		synchronizer.start(replayed.node, _tick)


func _end(entity: int) -> void:
	_scenery.end_freed(entity)
	if entity in _synchronizers:
		var node_entity: int = _synchronizers[entity].node_entity
		_synchronizers_by_node[node_entity].erase(_synchronizers[entity])
		if _synchronizers_by_node[node_entity].is_empty():
			_synchronizers_by_node.erase(node_entity)
		_synchronizers.erase(entity)
	elif entity in _nodes:
		var replayed: ReplayedNode = _nodes[entity]
		_nodes.erase(entity)
		if _players.get(replayed.player) == replayed:
			_players.erase(replayed.player)
		_despawn(replayed)


func _despawn(replayed: ReplayedNode) -> void:
	if not replayed.exists():
		return
	var node: Node = replayed.node
	replayed.node = null
	if not replayed.is_made:
		_scenery.conceal_if_it_moves(node)
		return
	if node.get_parent() != null:
		node.get_parent().remove_child(node)
	node.queue_free()
	if is_instance_valid(replayed.spawner):
		replayed.spawner.despawned.emit(node)


# Returns false while its scene is loading.
func _make_or_find(replayed: ReplayedNode) -> bool:
	var parent: Node = _stage.holder
	if replayed.parent_entity != 0:
		var holder: ReplayedNode = _nodes.get(replayed.parent_entity)
		if holder == null or not holder.exists():
			return true
		parent = NodeFactory.find(holder.node, "./" + replayed.path.get_base_dir(), holder.node)
	if parent == null:
		return true

	var found: Node = NodeFactory.find(parent, replayed.path.get_file(), parent)
	if found != null and found != parent and not found.is_queued_for_deletion():
		replayed.node = found
		_scenery.reveal(found)
	elif _factory.is_loaded(replayed):
		_spawn(replayed, parent)
	else:
		return false
	if replayed.exists():
		for synchronizer: ReplayedSynchronizer in _get_synchronizers(replayed):
			synchronizer.start(replayed.node, _tick)
	return true


func _spawn(replayed: ReplayedNode, parent: Node) -> void:
	replayed.spawner = NodeFactory.find(parent, replayed.spawner_path, _stage) as MultiplayerSpawner
	var node: Node = _factory.make(replayed)
	if node == null:
		return
	replayed.node = node
	replayed.is_made = true
	replayed.last_effect_tick = -1
	if not replayed.path.get_file().is_empty():
		node.name = replayed.path.get_file().validate_node_name()
	for synchronizer: ReplayedSynchronizer in _get_synchronizers(replayed):
		synchronizer.prepare_spawn(node, _tick)
	parent.add_child(node, true)
	_scenery.conceal_movers_in(node)
	replayed.animations = Animations.new(node, _stage.presentation.speed)
	if _tick > replayed.born_tick:
		_set_age(replayed)
	if replayed.parent_entity == 0:
		root = replayed
		root_made.emit(node)
	if replayed.spawner != null:
		replayed.spawner.spawned.emit(node)


# No call can be undone, so the scene that it was made in is made afresh. Replacing less would
# leave that scene's scripts with references to freed nodes.
func _undo_effects(changed: ReplayedNode) -> void:
	changed.last_effect_tick = -1
	var scene: ReplayedNode = changed
	while scene != null and not scene.is_made and scene.parent_entity < scene.entity:
		scene = _nodes.get(scene.parent_entity)
	if scene != null and scene.is_made and scene.exists():
		scene.node.free()
		_scenery.remove_all_freed_again()


func _set_age(replayed: ReplayedNode) -> void:
	if replayed.animations != null:
		replayed.animations.set_age((_tick - replayed.born_tick) / _tick_rate)


func _note_player(replayed: ReplayedNode) -> void:
	if replayed.player.is_empty():
		replayed.player = _fields.get_text(_tick, replayed.entity, "player", "id")
	if not replayed.player.is_empty():
		_players[replayed.player] = replayed


func _get_synchronizers(replayed: ReplayedNode) -> Array:
	return _synchronizers_by_node.get(replayed.entity, [])
