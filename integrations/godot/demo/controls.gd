class_name Controls
extends Node
## What a player is asking to do. Its owner sends it to the server, and to no one else.

const RADIANS_PER_PIXEL: float = 0.003

@export var movement: Vector2
## The yaw and the pitch.
@export var aim: Vector2
@export var is_firing: bool

## If it is set, it plays in place of a person.
var bot: Bot


func _ready() -> void:
	var synchronizer: MultiplayerSynchronizer = $Synchronizer
	synchronizer.set_visibility_for(MultiplayerPeer.TARGET_PEER_SERVER, true)
	set_physics_process(is_multiplayer_authority())
	set_process_unhandled_input(is_multiplayer_authority())


func _physics_process(delta: float) -> void:
	if bot != null:
		bot.play(get_parent() as Player, self, delta)
		return
	movement = Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	is_firing = Input.is_action_pressed(&"fire")


func _unhandled_input(event: InputEvent) -> void:
	if bot != null:
		return
	if event.is_action_pressed(&"fire"):
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = (event as InputEventMouseMotion).screen_relative * RADIANS_PER_PIXEL
		aim = Vector2(wrapf(aim.x - turn.x, -PI, PI), clampf(aim.y - turn.y, -1.4, 1.4))
