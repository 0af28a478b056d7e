extends RefCounted
## Keeps the server's own state on every tick, and compares kill cams with it.

const State := preload("state.gd")

## Rays take turns, so a player who is hidden only between two of them is shown all the while.
const _SIGHT_TICKS: int = 30
const _TOLERANCE: float = 0.0001

var _states: Dictionary[int, Dictionary] = {}
## For each tick, the pairs of a viewer and another player whom nothing hides from them.
var _in_sight: Dictionary[int, Dictionary] = {}


func note_tick(tick: int, arena: Arena) -> void:
	_states[tick] = State.of(arena)
	_in_sight[tick] = {}
	var players: Array[Node] = arena.get_node("Players").get_children()
	var ray := PhysicsRayQueryParameters3D.new()
	ray.exclude = players.map(func(player: Player) -> RID: return player.get_rid())
	for viewer: Player in players:
		for other: Player in players:
			ray.from = viewer.head.global_position
			ray.to = other.position + Vector3.UP * 0.9
			if arena.get_world_3d().direct_space_state.intersect_ray(ray).is_empty():
				_in_sight[tick][[str(viewer.name), str(other.name)]] = true


## Returns what is wrong with the kill cam, or nothing. [param death] has its killer, its victim,
## and the ticks that it should run from and to.
func find_fault(death: Dictionary, frames: Array) -> String:
	if frames.is_empty():
		return "it has no frames"
	if frames.front().tick != death.from or frames.back().tick != death.to:
		return "it runs from %s to %s" % [frames.front().tick, frames.back().tick]
	for frame: Dictionary in frames:
		var fault: String = _find_fault_in_frame(death, frame)
		if not fault.is_empty():
			return "at tick %.2f, %s" % [frame.tick, fault]
	return ""


func _find_fault_in_frame(death: Dictionary, frame: Dictionary) -> String:
	var exact: float = frame.tick
	var tick: int = floori(exact)
	var truth: Dictionary = _states[tick]
	var next: Dictionary = _states.get(tick + 1, {})
	for player: String in [death.killer, death.victim]:
		if player in truth and player not in frame.state:
			return "%s is missing" % player
	if death.killer in truth and frame.camera != death.killer:
		return "the camera is %s's" % frame.camera

	for node: String in frame.state:
		if node not in truth:
			return "the server has no %s" % node
		var is_player: bool = not node.begins_with("Bolt")
		var is_bystander: bool = is_player and node not in [death.killer, death.victim]
		if is_bystander and death.killer in truth and not _was_in_sight([death.killer, node], tick):
			return "%s is shown, whom the killer could not see" % node
		for property: String in truth[node]:
			var value: Variant = frame.state[node][property]
			var from: Variant = truth[node][property]
			var to: Variant = next[node][property] if node in next else from
			if not _is_blend(value, from, to, exact - tick):
				return "%s of %s is %s, and not from %s to %s" % [property, node, value, from, to]
	return ""


func _was_in_sight(pair: Array, tick: int) -> bool:
	for then: int in range(tick - _SIGHT_TICKS, tick + 1):
		if pair in _in_sight.get(then, {}):
			return true
	return false


# On a tick, the value is the server's. Between ticks it is blended, unless it is about to jump.
static func _is_blend(value: Variant, from: Variant, to: Variant, weight: float) -> bool:
	if value == from:
		return true
	if weight == 0:
		return false
	if value is float:
		var angles: Array[float] = [value, from, to]
		var blended: float = lerp_angle(angles[1], angles[2], weight)
		return absf(angle_difference(angles[0], blended)) < _TOLERANCE
	if value is Vector3:
		var error: Vector3 = value - lerp(from, to, weight)
		return error.length() < _TOLERANCE
	return false
