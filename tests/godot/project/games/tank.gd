extends CharacterBody2D

@export var health = 100:
	set(value):
		health = value
		health_writes += 1
@export var player_name = ""
@export var team = 0
@export var anything = null
@export var orders = ""

var data
var health_when_ready
var health_writes = 0
var senders = []
var ticks = 0


func _ready():
	health_when_ready = health
	add_to_group("tanks")


func _physics_process(_delta):
	ticks += 1


## It does all that a careless effect might.
@rpc("call_local")
func fire(shell):
	ReelRecorder.record_effect(fire, shell)
	get_node("../..").effects.append(shell)
	senders.append(multiplayer.get_remote_sender_id())
	Score.add(name)
	var smoke = Node2D.new()
	smoke.name = "Smoke"
	get_tree().current_scene.add_child(smoke, true)
	var flash = Node2D.new()
	flash.name = "Flash"
	get_tree().current_scene.add_child.call_deferred(flash, true)
	if ReelReplay.is_replaying(self):
		multiplayer.server_relay = false
		Score.report_kill()
		Score.announce.rpc()
		get_tree().paused = true
