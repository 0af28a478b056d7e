class_name Bot
extends RefCounted
## Wanders about, and shoots at the nearest player that it can see.

const TURN_SPEED: float = 4.0

var _random := RandomNumberGenerator.new()
var _goal: Vector3
var _patience: float = 0.0


func _init(random_seed: int) -> void:
	_random.seed = random_seed


func play(player: Player, controls: Controls, delta: float) -> void:
	_patience -= delta
	if _patience <= 0 or player.position.distance_to(_goal) < 1:
		_goal = Vector3(_random.randf_range(-12, 12), 0, _random.randf_range(-12, 12))
		_patience = _random.randf_range(2, 4)

	var enemy: Player = _find_enemy(player)
	var ahead: Vector3 = (enemy.position if enemy != null else _goal) - player.position
	var yaw: float = atan2(-ahead.x, -ahead.z)
	controls.aim.x = wrapf(rotate_toward(controls.aim.x, yaw, TURN_SPEED * delta), -PI, PI)
	controls.aim.y = lerpf(controls.aim.y, -atan2(0.2, ahead.length()), 0.1)
	controls.is_firing = enemy != null and absf(angle_difference(controls.aim.x, yaw)) < 0.1

	var way: Vector3 = player.basis.inverse() * player.position.direction_to(_goal)
	controls.movement = Vector2(way.x, way.z) * (0.4 if enemy != null else 1.0)


func _find_enemy(player: Player) -> Player:
	var nearest: Player = null
	var least: float = INF
	for other: Player in player.get_tree().get_nodes_in_group(&"players"):
		var distance: float = player.position.distance_to(other.position)
		if other == player or other.health <= 0 or distance >= least:
			continue
		var ray := PhysicsRayQueryParameters3D.create(
			player.head.global_position, other.head.global_position
		)
		if player.get_world_3d().direct_space_state.intersect_ray(ray).get("collider") == other:
			nearest = other
			least = distance
	return nearest
