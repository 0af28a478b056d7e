class_name Bolt
extends Node3D
## Flies straight until it hits something.

const DAMAGE: int = 34
const SPEED: float = 30.0
const RANGE: float = 50.0

var shooter: Player


func _ready() -> void:
	set_physics_process(multiplayer.is_server())


func _physics_process(delta: float) -> void:
	var ray := PhysicsRayQueryParameters3D.create(position, position - basis.z * SPEED * delta)
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(ray)
	position = hit.get("position", ray.to)
	if hit.get("collider") is Player:
		var victim: Player = hit.collider
		victim.take_hit(DAMAGE, shooter if is_instance_valid(shooter) else null)
	if not hit.is_empty() or position.length() > RANGE:
		queue_free()
