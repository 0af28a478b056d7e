extends RefCounted
## Gives nodes their entities, with what a replay needs to make or find each one again.

const Anchors := preload("anchors.gd")
const KillCamFilter := preload("kill_cam_filter.gd")
const Nodes := preload("../common/nodes.gd")
const Players := preload("players.gd")
const Spawns := preload("spawns.gd")
const TrackedNode := preload("tracked_node.gd")

var _writer: ReelNativeWriter
var _root: Node
var _players: Players
var _filter: KillCamFilter
var _spawns: Spawns
var _tracked: Dictionary[Node, TrackedNode] = {}


func _init(
	writer: ReelNativeWriter, root: Node, players: Players, filter: KillCamFilter, spawns: Spawns
) -> void:
	_writer = writer
	_root = root
	_players = players
	_filter = filter
	_spawns = spawns


func find(node: Node) -> TrackedNode:
	return _tracked.get(node)


## Returns the node, or else the nearest of its ancestors that is tracked, or null.
func find_nearest(node: Node) -> TrackedNode:
	while node != null and node not in _tracked:
		node = node.get_parent()
	return _tracked.get(node)


## Tracks a node of the recorded world, and those of its ancestors that a replay will need.
func track(node: Node) -> TrackedNode:
	if node in _tracked:
		return _tracked[node]
	var tracked := TrackedNode.new()
	tracked.node = node
	tracked.born_tick = _writer.get_tick()
	tracked.is_in_scene = node.owner != null
	if node == _root:
		tracked.entity = _writer.add_entity(0, KillCamFilter.Rule.WITH_PARENT, "all")
		_describe(tracked, null)
	else:
		_add_below(track_holder_of(node.get_parent()), tracked)
	_tracked[node] = tracked
	return tracked


## Returns the nearest node, from this one up, that is tracked or has to be. Nodes below it come
## with its scene.
func track_holder_of(node: Node) -> TrackedNode:
	while node != _root and node not in _tracked and node.owner != null:
		node = node.get_parent()
	return track(node)


func make_player(tracked: TrackedNode) -> void:
	var is_new: bool = tracked.player.is_empty()
	_players.add(tracked)
	if is_new and is_instance_valid(tracked.anchor):
		_filter.add_viewer(tracked.entity, tracked.node, tracked.anchor)
		var camera := Nodes.find_first(tracked.node, "Camera") as Camera3D
		_writer.watch_pose(tracked.entity, tracked.anchor, camera)
		if tracked.anchor is Node3D:
			_describe_bounds(tracked.entity, tracked.anchor as Node3D)


func remove(tracked: TrackedNode) -> void:
	_tracked.erase(tracked.node)
	_writer.remove_entity(tracked.entity)
	if not tracked.player.is_empty():
		_players.remove(tracked)
		_filter.remove_viewer(tracked.entity)


func _add_below(parent: TrackedNode, tracked: TrackedNode) -> void:
	var node: Node = tracked.node
	var is_part: bool = parent.is_solid and tracked.is_in_scene and not node.get(&"top_level")
	var anchor: Node = null if is_part else Anchors.find(node)
	var is_player: bool = not is_part and _players.looks_like_player(node, anchor)
	if anchor != null and (is_player or not KillCamFilter.is_scenery(node)):
		tracked.anchor = anchor
	var is_body: bool = tracked.anchor != null and (anchor != node or Nodes.is_moving_body(node))
	tracked.is_solid = is_part or is_player or is_body

	tracked.entity = _writer.add_entity(parent.entity, _filter.get_rule(tracked), "all")
	_describe(tracked, parent)
	_spawns.describe(tracked.entity, node)
	if tracked.anchor != null:
		_writer.set_value(tracked.entity, "node", "anchor", Nodes.get_lasting_path(node, anchor))
		_writer.watch_pose(tracked.entity, anchor, null)
		_filter.add_target(tracked.entity, node, anchor)
	if is_player:
		make_player(tracked)


func _describe(tracked: TrackedNode, parent: TrackedNode) -> void:
	var node: Node = tracked.node
	var path: String = parent.node.get_path_to(node) if parent != null else NodePath(node.name)
	_writer.set_value(tracked.entity, "node", "parent", parent.entity if parent != null else 0)
	_writer.set_value(tracked.entity, "node", "path", path)
	_writer.set_value(tracked.entity, "node", "scene", node.scene_file_path)
	_writer.set_value(tracked.entity, "node", "class", node.get_class())
	_writer.set_value(tracked.entity, "node", "born", tracked.born_tick)


# The box around a player's first collision shape, which Reel's viewer draws and measures aim by.
func _describe_bounds(entity: int, anchor: Node3D) -> void:
	var collider := Nodes.find_first(anchor, "CollisionShape") as CollisionShape3D
	if collider == null or collider.shape == null:
		return
	var outline: AABB = collider.shape.get_debug_mesh().get_aabb()
	var to_anchor: Transform3D = anchor.global_transform.affine_inverse()
	var to_metres := Transform3D().scaled(anchor.global_basis.get_scale())
	var bounds: AABB = to_metres * to_anchor * collider.global_transform * outline
	_writer.set_value(entity, "player_bounds", "bottom", bounds.position.y)
	_writer.set_value(entity, "player_bounds", "top", bounds.end.y)
	_writer.set_value(entity, "player_bounds", "radius", maxf(bounds.size.x, bounds.size.z) / 2)
