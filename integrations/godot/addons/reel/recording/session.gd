extends RefCounted
## One match that is being recorded. It watches the scene tree, and hands what it finds to the
## trackers.

const Effects := preload("effects.gd")
const FreedNodes := preload("freed_nodes.gd")
const KillCamFilter := preload("kill_cam_filter.gd")
const NodeTracker := preload("node_tracker.gd")
const Nodes := preload("../common/nodes.gd")
const Players := preload("players.gd")
const Property := preload("../common/property.gd")
const Spawns := preload("spawns.gd")
const SynchronizerTracker := preload("synchronizer_tracker.gd")
const TrackedNode := preload("tracked_node.gd")

const _TICKS_BETWEEN_CHECKS: int = 15

var players: Players

var _writer: ReelNativeWriter
var _root: Node
var _tree: SceneTree
var _multiplayer: MultiplayerAPI
## Those that are inside the root.
var _autoloads: Array[Node] = []
var _spawns: Spawns
var _nodes: NodeTracker
var _synchronizers: SynchronizerTracker
var _freed: FreedNodes
var _effects: Effects
## Nodes are looked at when the tick ends, by when their scripts have set them up.
var _added: Array = []
## Whether any node has come or gone, or any effect has been added, on this tick.
var _has_changed: bool = true
var _ticks: int = 0
var _group_size: int = 0


## [param declared] has what the game has said of its players, by their nodes' instance ids.
func _init(
	writer: ReelNativeWriter,
	root: Node,
	recorder: Node,
	filter: KillCamFilter,
	declared: Dictionary[int, Dictionary]
) -> void:
	_writer = writer
	_root = root
	_tree = root.get_tree()
	_multiplayer = root.multiplayer
	if root == _tree.root:
		_autoloads = Nodes.get_autoloads(_tree)
	players = Players.new(writer, _multiplayer, declared)
	_spawns = Spawns.new(writer)
	_nodes = NodeTracker.new(writer, root, players, filter, _spawns)
	_synchronizers = SynchronizerTracker.new(writer, root, _nodes, players, recorder)
	_freed = FreedNodes.new(writer, _nodes)
	_effects = Effects.new(writer, filter)

	_nodes.track(root)
	_added.append(root)
	_added.append_array(Nodes.find_all(root, ""))
	for id: int in declared:
		_added.append(instance_from_id(id))
	_tree.node_added.connect(_on_node_added)
	_tree.node_removed.connect(_on_node_removed)


## Records the tick. It returns what was left out, or nothing.
func commit(rays: int) -> String:
	_ticks += 1
	# No signal says that a node has joined a group.
	if _has_changed or _tree.get_node_count_in_group(Property.GROUP) != _group_size:
		_find_new_nodes()
		_freed.update()
	_spawns.update()
	if _ticks % _TICKS_BETWEEN_CHECKS == 0:
		_synchronizers.check_next()
	_synchronizers.update()
	var error: String = _writer.commit(rays)
	if _has_changed:
		_effects.clear()
		_has_changed = not _added.is_empty()
	return error


## Whether the node is in the world that is being recorded. Autoloads and replays never are.
func covers(node: Node) -> bool:
	if not node.is_inside_tree() or not Nodes.contains(_root, node):
		return false
	for autoload: Node in _autoloads:
		if Nodes.contains(autoload, node):
			return false
	return node.multiplayer == _multiplayer


## Takes in what the game has declared of a player's node.
func add_player(node: Node) -> void:
	var tracked: TrackedNode = _nodes.find(node)
	if tracked != null:
		_nodes.make_player(tracked)
	else:
		_on_node_added(node)


## Returns the id of a player who is given as a node, a peer's id or a player's id. A node that
## belongs to no player becomes one.
func get_player_id(player: Variant) -> String:
	_find_new_nodes()
	if typeof(player) == TYPE_INT:
		var peer: int = player
		if peer != 0 and not players.has_peer(peer):
			push_warning("Reel: no recorded node is peer %d's player. See add_player." % peer)
		return players.get_id(peer) if peer != 0 else ""
	if typeof(player) != TYPE_OBJECT:
		return str(player) if player != null else ""
	if not is_instance_valid(player) or player is not Node:
		return ""
	var node: Node = player
	if not covers(node):
		return players.get_former_id(node)
	var holder: TrackedNode = _nodes.find_nearest(node)
	while holder != null and holder.player.is_empty():
		holder = _nodes.find_nearest(holder.node.get_parent())
	if holder == null:
		holder = _nodes.track(node)
		_nodes.make_player(holder)
	return holder.player


func add_effect(node: Node, method: StringName, arguments: Array) -> void:
	_find_new_nodes()
	_has_changed = true
	_effects.add(_nodes.track_holder_of(node), node, method, arguments)


func _find_new_nodes() -> void:
	if _tree.get_node_count_in_group(Property.GROUP) != _group_size:
		_group_size = _tree.get_node_count_in_group(Property.GROUP)
		_added.append_array(_tree.get_nodes_in_group(Property.GROUP))
	if _added.is_empty():
		return
	var added: Array = _added
	_added = []
	for node: Variant in added:
		if is_instance_valid(node):
			var valid: Node = node
			_look_at(valid)


func _look_at(node: Node) -> void:
	if not covers(node):
		return
	if not node.is_node_ready():
		_on_node_added(node)
		return
	_freed.note_added(node)
	if node is MultiplayerSynchronizer or node.is_in_group(Property.GROUP):
		_synchronizers.add(node)
	elif node is MultiplayerSpawner:
		_spawns.watch(node as MultiplayerSpawner)
	elif _is_spawned(node) or players.is_marked(node):
		_nodes.track(node)


func _is_spawned(node: Node) -> bool:
	return node.owner == null and _spawns.find_spawner(node) != null


func _on_node_added(node: Node) -> void:
	_has_changed = true
	_added.append(node)


func _on_node_removed(node: Node) -> void:
	_has_changed = true
	_freed.note_removed(node)
	_spawns.forget(node)
	_synchronizers.remove(node)
	var tracked: TrackedNode = _nodes.find(node)
	if tracked != null:
		_synchronizers.remove_all_of(tracked)
		_freed.forget(tracked)
		_nodes.remove(tracked)
