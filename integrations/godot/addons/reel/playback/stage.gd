extends SubViewport
## The viewport that a replay's world lives in, with its own [World2D], [World3D] and
## [MultiplayerAPI].
##
## It is a hidden child of the tree's root. There the game's searches of its own nodes do not come
## upon it, and Godot allows it a MultiplayerAPI even if the game's branch has one of its own.

const Isolation := preload("isolation.gd")
const Presentation := preload("presentation.gd")
const ReplayMultiplayer := preload("replay_multiplayer.gd")

const _COPIED_SETTINGS: Array[StringName] = [
	&"anisotropic_filtering_level",
	&"canvas_item_default_texture_filter",
	&"canvas_item_default_texture_repeat",
	&"msaa_2d",
	&"msaa_3d",
	&"positional_shadow_atlas_size",
	&"scaling_3d_mode",
	&"scaling_3d_scale",
	&"screen_space_aa",
	&"snap_2d_transforms_to_pixel",
	&"snap_2d_vertices_to_pixel",
	&"use_debanding",
	&"use_hdr_2d",
	&"use_occlusion_culling",
	&"use_taa",
]
const _CLOSING_USEC_PER_FRAME: int = 1000

var api := ReplayMultiplayer.new()
var presentation: Presentation
## The parent of the replay's world.
var holder := Node.new()

var _isolation: Isolation
var _live: Viewport
var _path: NodePath
var _is_closing: bool = false
var _to_free: Array = []


## Nodes are processed in the order of the tree, so the world's come between the stage's and this.
class LastToProcess:
	extends Node

	signal reached

	func _process(_delta: float) -> void:
		reached.emit()

	func _physics_process(_delta: float) -> void:
		reached.emit()


## Adds the stage to the tree. It is drawn as [param live] is.
func open(live: Viewport, shows_interface: bool, protects_autoloads: bool) -> void:
	_live = live
	name = "ReelStage%d" % get_instance_id()
	process_mode = PROCESS_MODE_ALWAYS
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF  # The replay does its own blending.
	render_target_update_mode = UPDATE_DISABLED
	size_2d_override_stretch = true
	gui_disable_input = true
	world_3d = World3D.new()
	world_3d.fallback_environment = live.find_world_3d().fallback_environment
	for setting: StringName in _COPIED_SETTINGS:
		if get(setting) != live.get(setting):
			set(setting, live.get(setting))

	_match_live_size()
	live.size_changed.connect(_match_live_size)

	var last := LastToProcess.new()
	last.reached.connect(leave)
	add_child(holder)
	add_child(last)
	var tree: SceneTree = live.get_tree()
	_path = "%s/%s" % [tree.root.get_path(), name]
	tree.set_multiplayer(api, _path)
	tree.root.add_child(self, false, INTERNAL_MODE_BACK)
	_isolation = Isolation.new(self, api, protects_autoloads)
	presentation = Presentation.new(shows_interface)
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(presentation.remove)


## Frees the stage over the next frames, starting with the last of [param remains].
func close(remains: Array) -> void:
	_is_closing = true
	_to_free = remains
	set_presented(false)


## Call these around anything that runs the game's scripts. Deferred calls run in the order
## that they were made, so those of the scripts come between a deferred pair.
func enter() -> void:
	_isolation.enter()
	_isolation.enter.call_deferred()


func leave() -> void:
	_isolation.leave(holder)
	_isolation.leave.call_deferred(holder)


func set_presented(is_presented: bool) -> void:
	render_target_update_mode = UPDATE_ALWAYS if is_presented else UPDATE_DISABLED
	audio_listener_enable_2d = is_presented
	audio_listener_enable_3d = is_presented


func set_running(is_running: bool) -> void:
	holder.process_mode = PROCESS_MODE_INHERIT if is_running else PROCESS_MODE_DISABLED


func _process(_delta: float) -> void:
	enter()
	if _is_closing:
		_free_some()


func _physics_process(_delta: float) -> void:
	enter()


func _exit_tree() -> void:
	get_tree().set_multiplayer(null, _path)


# It has the window's pixels, and the game's own coordinates for 2D.
func _match_live_size() -> void:
	var area: Vector2 = _live.get_visible_rect().size
	var pixels: Vector2 = area * _live.get_stretch_transform().get_scale()
	size = Vector2i(pixels.round()).maxi(2)
	size_2d_override = Vector2i(area)


func _free_some() -> void:
	var deadline: int = Time.get_ticks_usec() + _CLOSING_USEC_PER_FRAME
	while not _to_free.is_empty():
		var next: Variant = _to_free.pop_back()
		if is_instance_valid(next) and next is Node:
			var node: Node = next
			node.free()
		if Time.get_ticks_usec() > deadline:
			return
	for node: Node in holder.get_children():
		node.free()
	queue_free()


func _on_node_added(node: Node) -> void:
	if holder.is_ancestor_of(node):
		presentation.add(node)
