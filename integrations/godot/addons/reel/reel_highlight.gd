class_name ReelHighlight
extends RefCounted
## One of a match's best plays, from [method ReelReplay.list_highlights].

## The id of the player who made it.
var player: String
## What happened, as in "Triple kill in 3.2 s".
var title: String
## The sum of its events' weights, with a bonus for speed.
var score: float
## The first tick of its clip.
var from_tick: int
## The last tick of its clip.
var to_tick: int
