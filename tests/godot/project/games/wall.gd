extends StaticBody2D

var is_cracked = false


@rpc("call_local")
func crack():
	is_cracked = true
