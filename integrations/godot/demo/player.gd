class_name Player
extends CharacterBody3D
## The server moves each player by their controls. Clients only show them.

signal fired
signal was_hit
signal died(killer: Player)

const FULL_HEALTH: int = 100
const SPEED: float = 5.0
const RELOAD_SECONDS: float = 0.45

static var _shot_sound: AudioStreamWAV

@export var player_name: String
@export var color: Color
@export var health: int = FULL_HEALTH:
	set(value):
		health = value
		if is_node_ready():
			_show_health()

var _reloading: float = 0.0

@onready var head: Node3D = $Head
@onready var controls: Controls = $Controls
@onready var _body: MeshInstance3D = $Body
@onready var _camera: Camera3D = $Head/Camera
@onready var _gun: MeshInstance3D = $Head/Gun
@onready var _label: Label3D = $Name
@onready var _sound: AudioStreamPlayer3D = $Head/Sound
@onready var _sparks: CPUParticles3D = $Sparks


func _enter_tree() -> void:
	if str(name).is_valid_int():
		$Controls.set_multiplayer_authority(str(name).to_int())


func _ready() -> void:
	(_body.material_override as StandardMaterial3D).albedo_color = color
	_sound.stream = _get_shot_sound()
	_show_health()
	set_physics_process(multiplayer.is_server())
	if name == str(multiplayer.get_unique_id()):
		_camera.make_current()


func _physics_process(delta: float) -> void:
	if health <= 0:
		return
	rotation.y = controls.aim.x
	head.rotation.x = controls.aim.y
	var movement: Vector2 = controls.movement.limit_length()
	velocity = basis * Vector3(movement.x, 0, movement.y) * SPEED
	move_and_slide()
	position.y = 0

	_reloading -= delta
	if controls.is_firing and _reloading <= 0:
		_reloading = RELOAD_SECONDS
		fired.emit()
		show_shot.rpc()


func take_hit(damage: int, shooter: Player) -> void:
	health = maxi(health - damage, 0)
	was_hit.emit()
	show_hit.rpc()
	if health == 0:
		died.emit(shooter)


func respawn(at: Vector3) -> void:
	position = at
	health = FULL_HEALTH


@rpc("call_local")
func show_shot() -> void:
	_sound.play()
	create_tween().tween_property(_gun, ^"position:z", -0.55, 0.2).from(-0.42)


@rpc("call_local")
func show_hit() -> void:
	_sparks.restart()


func _show_health() -> void:
	var is_alive: bool = health > 0
	collision_layer = 1 if is_alive else 0
	_label.text = "%s  %d" % [player_name, health] if is_alive else ""
	_gun.visible = is_alive
	_body.rotation.x = 0.0 if is_alive else PI / 2
	_body.position.y = 0.9 if is_alive else 0.4


# A falling tone, so that the game needs no sound files.
static func _get_shot_sound() -> AudioStreamWAV:
	if _shot_sound == null:
		const SAMPLES: int = 6000
		var data := PackedByteArray()
		data.resize(SAMPLES)
		for sample: int in SAMPLES:
			var left: float = 1.0 - float(sample) / SAMPLES
			data.encode_s8(sample, roundi(sin(left * left * 500) * left * 60))
		_shot_sound = AudioStreamWAV.new()
		_shot_sound.data = data
	return _shot_sound
