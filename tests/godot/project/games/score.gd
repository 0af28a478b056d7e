extends Node
## An autoload of the usual kind. Any script may change it, and it tells everyone.

signal changed

var points = 0:
	set(value):
		points = value
		changed.emit()
var by_tank = {}
var world
var recorder


func add(tank):
	points += 1
	by_tank[tank] = by_tank.get(tank, 0) + 1


func report_kill():
	if is_instance_valid(recorder):
		recorder.record_kill("a", "a")


@rpc("any_peer", "call_local")
func announce():
	Engine.set_meta("announcements", Engine.get_meta("announcements", 0) + 1)
