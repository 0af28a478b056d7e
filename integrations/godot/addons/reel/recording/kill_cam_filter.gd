extends RefCounted
## Decides when a kill cam may show each node, and sets up the rays that test the killer's sight.

## The extension's VisibilityLog::Rule, which says what each means.
enum Rule { WITH_PARENT, IN_SIGHT, WITH_ANY_CHILD, PLACES_PARENT }

const Anchors := preload("anchors.gd")
const Nodes := preload("../common/nodes.gd")
const TrackedNode := preload("tracked_node.gd")

## Nodes in this group are shown wherever the killer is.
const SCENERY_GROUP: StringName = &"reel_scenery"

# What only a level has. It is also a level if it has this many shapes, and does not move.
const _LEVEL_CLASSES: Array[String] = [
	"WorldEnvironment", "DirectionalLight3D", "GridMap", "TileMapLayer", "TileMap"
]
const _SHAPE_CLASSES: Array[String] = ["CollisionShape2D", "CollisionShape3D", "CSGShape3D"]
const _LEVEL_SHAPES: int = 8

var _writer: ReelNativeWriter
var _uses_rays: bool
var _query_2d := PhysicsRayQueryParameters2D.new()
var _query_3d := PhysicsRayQueryParameters3D.new()
var _bodies_by_viewer: Dictionary[int, Array] = {}


func _init(writer: ReelNativeWriter, uses_rays: bool, mask: int) -> void:
	_writer = writer
	_uses_rays = uses_rays
	_query_2d.collision_mask = mask
	_query_2d.hit_from_inside = true
	_query_3d.collision_mask = mask
	_query_3d.hit_from_inside = true


## Whether the node is a level or the like, which is no secret.
static func is_scenery(node: Node) -> bool:
	if node.is_in_group(SCENERY_GROUP):
		return true
	if Nodes.is_moving_body(node) or Anchors.is_placed(node):
		return false
	for type: String in _LEVEL_CLASSES:
		if not Nodes.find_all(node, type).is_empty():
			return true
	var shapes: int = 0
	for type: String in _SHAPE_CLASSES:
		shapes += Nodes.find_all(node, type).size()
	return shapes >= _LEVEL_SHAPES and Nodes.find_first(node, "Skeleton") == null


func get_rule(tracked: TrackedNode) -> Rule:
	if not _uses_rays or tracked.anchor == null:
		return Rule.WITH_PARENT
	# Seeing a player's bullet must not reveal the player, even if the bullet is their child.
	if tracked.is_solid or Nodes.is_collider(tracked.node):
		return Rule.IN_SIGHT
	return Rule.WITH_ANY_CHILD


func add_target(entity: int, node: Node, anchor: Node) -> void:
	if _uses_rays:
		_writer.add_target(entity, node, _get_centre(anchor))


## Adds an entity that is shown only to those who could see [param point], a Vector2 or a Vector3.
func add_point(parent: int, point: Variant) -> int:
	if not _uses_rays:
		return _writer.add_entity(parent, Rule.WITH_PARENT, "all")
	var entity: int = _writer.add_entity(parent, Rule.IN_SIGHT, "all")
	_writer.add_target(entity, null, point)
	return entity


func add_viewer(entity: int, node: Node, anchor: Node) -> void:
	if not _uses_rays:
		return
	var eye: Node = Nodes.find_first(anchor, "Camera")
	# Only its owner's machine moves a camera that does not follow its parent.
	if eye == null or eye.get(&"top_level"):
		eye = _get_centre(anchor)
	var bodies: Array[Node]
	if anchor is Node2D:
		_writer.add_viewer(entity, eye, (anchor as Node2D).get_world_2d(), _query_2d)
		bodies = Nodes.find_all(node, "PhysicsBody2D")
	else:
		_writer.add_viewer(entity, eye, (anchor as Node3D).get_world_3d(), _query_3d)
		bodies = Nodes.find_all(node, "PhysicsBody3D")
	if Nodes.is_collider(node):
		bodies.append(node)
	_bodies_by_viewer[entity] = bodies.map(func(body: Node) -> RID: return body.call(&"get_rid"))
	_exclude_players()


func remove_viewer(entity: int) -> void:
	if _bodies_by_viewer.erase(entity):
		_exclude_players()


# A node's origin is often at its feet.
static func _get_centre(node: Node) -> Node:
	var shape: Node = Nodes.find_first(node, "CollisionShape")
	return shape if shape != null else node


# Rays pass through players, so that no one is blinded by their own body.
func _exclude_players() -> void:
	var excluded: Array[RID] = []
	for bodies: Array in _bodies_by_viewer.values():
		excluded.append_array(bodies)
	_query_2d.exclude = excluded
	_query_3d.exclude = excluded
