extends RefCounted
## One match that is being recorded. It watches the scene tree, and hands what it finds to the
## trackers.

const Effects := preload("effects.gd")
const FreedNodes := preload("freed_nodes.gd")
const KillCamFilter := preload("kill_cam_filter.gd")
const NetworkProbe := preload("network_probe.gd")
const NodeTracker := preload("node_tracker.gd")
const Nodes := preload("../common/nodes.gd")
const Players := preload("players.gd")
const Property := preload("../common/property.gd")
const Spawns := preload("spawns.gd")
const SynchronizerTracker := preload("synchronizer_tracker.gd")
const TrackedNode := preload("tracked_node.gd")

var players: Players

var _writer: ReelNativeWriter
var _root: Node
var _spawns: Spawns
var _nodes: NodeTracker
var _synchronizers: SynchronizerTracker
var _freed: FreedNodes
var _effects: Effects
## Nodes are looked at when the tick ends, by when their scripts have set them up.
var _added: Array = []
var _group_size: int = 0


## [param declared] has what the game has said of its players, by their nodes' instance ids.
func _init(
	writer: ReelNativeWriter,
	root: Node,
	probe: NetworkProbe,
	filter: KillCamFilter,
	declared: Dictionary[int, Dictionary]
) -> void:
	_writer = writer
	_root = root
	players = Players.new(writer, root.multiplayer, declared)
	_spawns = Spawns.new(writer, probe)
	_nodes = NodeTracker.new(writer, root, players, filter, _spawns)
	_synchronizers = SynchronizerTracker.new(writer, root, _nodes, players, probe)
	_freed = FreedNodes.new(writer, _nodes)
	_effects = Effects.new(writer, filter)

	_nodes.track(root)
	_added.append(root)
	_added.append_array(Nodes.find_all(root, ""))
	for id: int in declared:
		_added.append(instance_from_id(id))
	root.get_tree().node_added.connect(_on_node_added)
	root.get_tree().node_removed.connect(_on_node_removed)


## Records the tick. It returns what was left out, or nothing.
func commit(rays: int) -> String:
	_find_new_nodes()
	_spawns.update()
	_freed.update()
	_synchronizers.update()
	var error: String = _writer.commit(rays)
	_effects.clear()
	return error


## Whether the node is in the world that is being recorded. Autoloads and replays never are.
func covers(node: Node) -> bool:
	if not node.is_inside_tree() or not Nodes.contains(_root, node):
		return false
	if _root == _root.get_tree().root:
		for autoload: Node in Nodes.get_autoloads(_root.get_tree()):
			if Nodes.contains(autoload, node):
				return false
	return node.multiplayer == _root.multiplayer


## Takes in what the game has declared of a player's node.
func add_player(node: Node) -> void:
	var tracked: TrackedNode = _nodes.find(node)
	if tracked != null:
		_nodes.make_player(tracked)
	else:
		_added.append(node)


## Returns the id of a player who is given as a node, a peer's id or a player's id. A node that
## belongs to no player becomes one.
func get_player_id(player: Variant) -> String:
	_find_new_nodes()
	if typeof(player) == TYPE_INT:
		var peer: int = player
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
	_effects.add(_nodes.track_holder_of(node), node, method, arguments)


func _find_new_nodes() -> void:
	# No signal says that a node has joined a group.
	var tree: SceneTree = _root.get_tree()
	if tree.get_node_count_in_group(Property.GROUP) != _group_size:
		_group_size = tree.get_node_count_in_group(Property.GROUP)
		_added.append_array(tree.get_nodes_in_group(Property.GROUP))
	if _added.is_empty():
		return
	var added: Array = _added
	_added = []
	for node: Variant in added:
		if is_instance_valid(node):
			var valid: Node = node
			_look_at(valid)


func _look_at(node: Node) -> void:
	if not node.is_inside_tree():
		return
	if not node.is_node_ready():
		_added.append(node)
		return
	_freed.note_added(node)
	if node is MultiplayerSynchronizer or node.is_in_group(Property.GROUP):
		if covers(node):
			_synchronizers.add(node)
	elif node is MultiplayerSpawner:
		if covers(node):
			_spawns.watch(node as MultiplayerSpawner)
	elif _is_spawned(node) or players.is_marked(node):
		if covers(node):
			_nodes.track(node)


func _is_spawned(node: Node) -> bool:
	return node.owner == null and _spawns.find_spawner(node) != null


func _on_node_added(node: Node) -> void:
	_added.append(node)


func _on_node_removed(node: Node) -> void:
	_freed.note_removed(node)
	_spawns.forget(node)
	_synchronizers.remove(node)
	var tracked: TrackedNode = _nodes.find(node)
	if tracked != null:
		_synchronizers.remove_all_of(tracked)
		_freed.forget(tracked)
		_nodes.remove(tracked)
