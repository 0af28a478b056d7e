extends RefCounted
## Keeps a replay's scripts from changing the live game, with which they share one [SceneTree].
## Call [method enter] before they run, and [method leave] after.

const AutoloadGuard := preload("autoload_guard.gd")
const Nodes := preload("../common/nodes.gd")

var _stage: Node
var _tree: SceneTree
var _multiplayer: MultiplayerAPI
var _autoloads: AutoloadGuard

var _is_inside: bool = false
var _live_multiplayer: MultiplayerAPI
var _was_paused: bool
var _mouse_mode: Input.MouseMode
var _newcomers: Array = []
var _strays: Array = []


func _init(stage: Node, multiplayer: MultiplayerAPI, protects_autoloads: bool) -> void:
	_stage = stage
	_tree = stage.get_tree()
	_multiplayer = multiplayer
	if protects_autoloads:
		_autoloads = AutoloadGuard.new(_tree)
	_tree.node_added.connect(_on_node_added)


func enter() -> void:
	if _is_inside:
		return
	_is_inside = true
	# An autoload that a replay calls has no authority either, and its RPCs go nowhere.
	_live_multiplayer = _tree.get_multiplayer()
	_tree.set_multiplayer(_multiplayer)
	_was_paused = _tree.paused
	_mouse_mode = Input.mouse_mode
	if _autoloads != null:
		_autoloads.begin()


## [param home] takes in what the scripts have added to the live world.
func leave(home: Node) -> void:
	if not _is_inside:
		return
	_take_in_strays(home)
	_leave_groups()
	if _autoloads != null:
		_autoloads.end()
	if Input.mouse_mode != _mouse_mode:
		Input.mouse_mode = _mouse_mode
	if _tree.paused != _was_paused:
		_tree.paused = _was_paused
	_tree.set_multiplayer(_live_multiplayer)
	_live_multiplayer = null
	_is_inside = false


# Games often add an effect to the tree's root or its current scene.
func _take_in_strays(home: Node) -> void:
	var strays: Array = _strays
	_strays = []
	for stray: Variant in strays:
		if is_instance_valid(stray):
			var node: Node = stray
			if node.is_inside_tree() and not _stage.is_ancestor_of(node):
				node.reparent(home)


# Groups span the tree, so the live game would count the replay's players among its own.
func _leave_groups() -> void:
	for newcomer: Variant in _newcomers:
		if not is_instance_valid(newcomer):
			continue
		var node: Node = newcomer
		for group: StringName in node.get_groups():
			if not group.begins_with("_"):  # Those are the engine's, and are kept by viewport.
				node.remove_from_group(group)
	_newcomers.clear()


func _on_node_added(node: Node) -> void:
	if _stage.is_ancestor_of(node):
		_newcomers.append(node)
	elif _is_inside and Nodes.has_position(node) and node.owner == null:
		_strays.append(node)
