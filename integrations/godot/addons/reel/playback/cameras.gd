extends RefCounted
## Shows a replay through a player's own camera. For a player who has none, it follows from behind.

const Nodes := preload("../common/nodes.gd")
const ReplayedNode := preload("replayed_node.gd")
const Stage := preload("stage.gd")

const _CLEAR_METRES: float = 0.75
const _CHASE_METRES: float = 4.0
const _CHASE_HEIGHT_METRES: float = 1.5
const _CHASE_PITCH: float = -0.3
const _SETTINGS_2D: Array[StringName] = [
	&"zoom", &"limit_left", &"limit_top", &"limit_right", &"limit_bottom"
]

var _stage: Stage
var _live: Viewport
var _subject_id: int = 0
var _own_camera: Node
var _has_cleared_view: bool = false
## How each of them cast shadows before, by its instance id.
var _hidden_meshes: Dictionary[int, int] = {}
var _arm: SpringArm3D
var _chase_3d: Camera3D
var _chase_2d: Camera2D


func _init(stage: Stage, live: Viewport) -> void:
	_stage = stage
	_live = live


## Call it on every frame, since the game's own cameras take over as they are spawned. With
## [param from_outside], the player's own camera is not used.
func follow(subject: ReplayedNode, tick: float, from_outside: bool) -> void:
	var node: Node = subject.node
	if not node.is_inside_tree():
		return
	if node.get_instance_id() != _subject_id:
		_subject_id = node.get_instance_id()
		_restore_meshes()
		_own_camera = Nodes.find_first(node, "Camera")
		if _arm != null:
			_exclude(node)
	var anchor: Node = subject.get_anchor()
	# In 2D, a player's own camera sees them from outside anyway.
	if is_instance_valid(_own_camera) and (not from_outside or anchor is not Node3D):
		_use(_own_camera)
		_clear_view(node)
	elif anchor is Node3D:
		_chase_in_3d(anchor as Node3D, subject.get_yaw(tick))
	elif anchor is Node2D:
		_chase_in_2d(anchor as Node2D)


## Keeps the view where it is, for when there is no one to follow.
func hold() -> void:
	var live: Camera3D = _live.get_camera_3d()
	if _stage.get_camera_3d() == null and live != null:
		var camera := Camera3D.new()
		_stage.holder.add_child(camera)
		camera.global_transform = live.global_transform
		camera.fov = live.fov


func _use(camera: Node) -> void:
	if camera == _stage.get_camera_3d() or camera == _stage.get_camera_2d():
		return
	if camera is Camera2D:
		(camera as Camera2D).enabled = true
	camera.call(&"make_current")


# The replay's copy of a player is set up as a remote one, with the head or the visor that its own
# machine hides. So a mesh that is in the way of its camera casts only its shadow.
func _clear_view(node: Node) -> void:
	var camera := _own_camera as Camera3D
	if _has_cleared_view or camera == null:
		return
	_has_cleared_view = true
	for mesh: MeshInstance3D in Nodes.find_all(node, "MeshInstance3D"):
		if is_zero_approx(mesh.global_basis.determinant()):
			continue
		var view: Transform3D = mesh.global_transform.affine_inverse() * camera.global_transform
		var ahead: Vector3 = view * (Vector3.FORWARD * _CLEAR_METRES)
		if mesh.get_aabb().intersects_segment(view.origin, ahead) != null:
			_hidden_meshes[mesh.get_instance_id()] = mesh.cast_shadow
			mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY


func _restore_meshes() -> void:
	for id: int in _hidden_meshes:
		if is_instance_id_valid(id):
			instance_from_id(id).set(&"cast_shadow", _hidden_meshes[id])
	_hidden_meshes.clear()
	_has_cleared_view = false


func _chase_in_3d(node: Node3D, yaw: float) -> void:
	if _arm == null:
		_arm = SpringArm3D.new()
		_arm.spring_length = _CHASE_METRES
		_chase_3d = Camera3D.new()
		_chase_3d.position.z = _CHASE_METRES
		_arm.add_child(_chase_3d)
		_stage.holder.add_child(_arm)
		_exclude(node)
	_arm.position = node.global_position + Vector3.UP * _CHASE_HEIGHT_METRES
	_arm.rotation = Vector3(_CHASE_PITCH, yaw, 0)
	_use(_chase_3d)


func _chase_in_2d(node: Node2D) -> void:
	if _chase_2d == null:
		if _level_view_shows(node):
			return
		_chase_2d = Camera2D.new()
		var model: Camera2D = _live.get_camera_2d()
		if model == null:
			model = _stage.get_camera_2d()
		for setting: StringName in _SETTINGS_2D if model != null else []:
			_chase_2d.set(setting, model.get(setting))
		_stage.holder.add_child(_chase_2d)
	_chase_2d.position = node.global_position
	_use(_chase_2d)


# Some games show the whole level on one screen. That view is kept while it has the player in it.
func _level_view_shows(node: Node2D) -> bool:
	var holder: Node = _stage.get_camera_2d()
	while holder != null and holder is not CollisionObject2D:
		holder = holder.get_parent()
	var on_screen: Vector2 = node.get_global_transform_with_canvas().origin
	return holder == null and _stage.get_visible_rect().has_point(on_screen)


func _exclude(node: Node) -> void:
	_arm.clear_excluded_objects()
	for body: Node in Nodes.find_all(node, "PhysicsBody3D") + [node]:
		if body is PhysicsBody3D:
			_arm.add_excluded_object((body as PhysicsBody3D).get_rid())
