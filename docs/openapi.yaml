openapi: 3.1.0
info:
  title: Reel
  version: "1"
  description: |
    The HTTP API of reeld, the replay service. api.md explains its caching and its files, and access.md its tokens.

    - An unknown parameter is an error, and an empty one counts as absent.
    - A `page_size` or `top` of 0 gives the default.
    - Objects may gain members in later releases.
    - A leading `=` is dropped from a path's segment, so write the ids `.` and `..` as `=.` and `=..`.
    - Every gRPC method is also served, as a POST under `/v1/rpc/`. Its `.proto` file describes it.
servers:
  - url: http://127.0.0.1:7421
security:
  - token: []
tags:
  - { name: catalog, description: "Finding and describing matches. They take a spectate, review or admin token." }
  - { name: playback, description: "A match's chunks, which only Reel's libraries decode." }
  - { name: backend, description: "What a studio's backend does. All but the feed take an admin token." }

paths:
  /v1/matches:
    get:
      operationId: listMatches
      tags: [catalog]
      summary: Find matches, the most recently played first
      description: A match is listed if it passes every filter that is given.
      parameters:
        - { name: player, in: query, schema: { type: string }, description: This player was in it. }
        - name: search
          in: query
          schema: { type: string }
          description: Each word is somewhere, in any case, in its id, game or maps, or in a player's id or names.
        - name: tag
          in: query
          schema: { type: array, items: { type: string } }
          description: "`KEY=VALUE`. It may be given several times."
        - { name: game, in: query, schema: { type: string } }
        - { name: map, in: query, schema: { type: string }, description: Any of its maps. }
        - { name: since, in: query, schema: { $ref: "#/components/schemas/When" } }
        - { name: until, in: query, schema: { $ref: "#/components/schemas/When" } }
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: A page. It may be short or empty, and still have another after it.
          headers: { Link: { $ref: "#/components/headers/Link" } }
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Match" } } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: getMatch
      tags: [catalog]
      summary: Describe a match, or a link
      security: [token: [], {}]
      responses:
        "200":
          description: The match, as far as the caller may know it.
          content: { application/json: { schema: { $ref: "#/components/schemas/MatchInfo" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteMatch
      tags: [backend]
      summary: Delete a match and its links for good
      parameters:
        - { name: force, in: query, schema: { type: boolean }, description: Even if it has pins. }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/events:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: listEvents
      tags: [catalog]
      summary: List a match's indexed events, in order
      security: [token: [], {}]
      parameters:
        - { name: type, in: query, schema: { type: string }, description: A type that is not indexed is an error. }
        - { name: player, in: query, schema: { type: string }, description: The actor or the target. }
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: A page.
          headers: { Link: { $ref: "#/components/headers/Link" } }
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Event" } } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/roster:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: listRoster
      tags: [catalog]
      summary: List every change to a player's name or team, in order
      security: [token: [], {}]
      parameters:
        - $ref: "#/components/parameters/Audience"
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: A page.
          headers: { Link: { $ref: "#/components/headers/Link" } }
          content:
            application/json: { schema: { type: array, items: { $ref: "#/components/schemas/RosterChange" } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/highlights:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: listHighlights
      tags: [catalog]
      summary: List a match's best plays, the best first
      description: Once the match is complete, a killcam token may list its own player's.
      security: [token: [], {}]
      parameters:
        - { name: top, in: query, schema: { type: integer, minimum: 0, maximum: 1000, default: 10 } }
        - { name: player, in: query, schema: { type: string }, description: Only this player's plays. }
        - $ref: "#/components/parameters/Audience"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: A page.
          headers: { Link: { $ref: "#/components/headers/Link" } }
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Highlight" } } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/clips:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: listClips
      tags: [catalog]
      summary: List the clips that the game has shared with the caller
      description: A killcam token may do this too.
      security: [token: [], {}]
      parameters: [$ref: "#/components/parameters/PageToken"]
      responses:
        "200":
          description: A page.
          headers: { Link: { $ref: "#/components/headers/Link" } }
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Clip" } } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/header:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: getHeader
      tags: [playback]
      summary: Get a match's header, with its schema
      security: [token: [], {}]
      responses:
        "200":
          description: The `Header` message of match.proto, compressed as one zstd frame.
          content: { application/zstd: {} }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/windows:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: listWindows
      tags: [playback]
      summary: List where each window starts
      security: [token: [], {}]
      responses:
        "200":
          description: Every window.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Window" } } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/windows/{window}:
    parameters:
      - $ref: "#/components/parameters/Match"
      - name: window
        in: path
        required: true
        schema: { type: string }
        description: Its first tick. A sealed window's name has a dash and a hash after that, as the redirect gives it.
    get:
      operationId: getWindow
      tags: [playback]
      summary: Get one window as it is stored, with its baselines and the other tracks
      security: [token: [], {}]
      responses:
        "200": { $ref: "#/components/responses/Messages" }
        "307":
          description: The window is sealed, and is at an address that has the hash of its bytes.
          headers: { Location: { required: true, schema: { type: string } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/stream:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: streamMatch
      tags: [playback]
      summary: Follow a match until it ends
      description: It starts at the window that has the tick `from`, or else at a live match's newest window.
      security: [token: [], {}]
      parameters: [$ref: "#/components/parameters/From"]
      responses:
        "200": { $ref: "#/components/responses/Messages" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/replay.reel:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: downloadMatch
      tags: [playback]
      summary: Download the windows that cover some ticks, or the whole match so far
      description: Once the match is complete, a killcam token may download any of its own player's highlights.
      security: [token: [], {}]
      parameters:
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Audience"
      responses:
        "200": { $ref: "#/components/responses/File" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/killcam:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: streamKillCam
      tags: [playback]
      summary: Stream the seconds around a death
      description: A killcam token may do this for its own player.
      security: [token: [], {}]
      parameters:
        - $ref: "#/components/parameters/Victim"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Exact"
        - $ref: "#/components/parameters/SecondsBefore"
        - $ref: "#/components/parameters/SecondsAfter"
      responses:
        "200": { $ref: "#/components/responses/Messages" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/killcam.reel:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: downloadKillCam
      tags: [playback]
      summary: Download the seconds around a death
      description: A killcam token may do this for its own player.
      security: [token: [], {}]
      parameters:
        - $ref: "#/components/parameters/Victim"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Exact"
        - $ref: "#/components/parameters/SecondsBefore"
        - $ref: "#/components/parameters/SecondsAfter"
        - $ref: "#/components/parameters/Audience"
      responses:
        "200": { $ref: "#/components/responses/File" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/clips/{clip}/stream:
    parameters: [$ref: "#/components/parameters/Match", $ref: "#/components/parameters/Clip"]
    get:
      operationId: streamClip
      tags: [playback]
      summary: Stream a clip that the game has shared with the caller
      security: [token: [], {}]
      responses:
        "200": { $ref: "#/components/responses/Messages" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/clips/{clip}/replay.reel:
    parameters: [$ref: "#/components/parameters/Match", $ref: "#/components/parameters/Clip"]
    get:
      operationId: downloadClip
      tags: [playback]
      summary: Download a clip that the game has shared with the caller
      security: [token: [], {}]
      parameters: [$ref: "#/components/parameters/Audience"]
      responses:
        "200": { $ref: "#/components/responses/File" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/map.glb:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: downloadLevel
      tags: [playback]
      summary: Download the geometry of the map that a match is played on
      description: It is 404 if no level is stored for that map. The answer has an ETag, and honours If-None-Match.
      security: [token: [], {}]
      parameters:
        - name: tick
          in: query
          schema: { $ref: "#/components/schemas/Tick" }
          description: Chooses the map that the match is on then, and not its first.
      responses:
        "200":
          description: The level, as binary glTF.
          content: { model/gltf-binary: {} }
        default: { $ref: "#/components/responses/Error" }

  /v1/changes:
    get:
      operationId: listChanges
      tags: [backend]
      summary: List what has happened to matches, oldest first
      description: It takes a review token or an admin token that names no match.
      parameters:
        - name: after
          in: query
          schema: { type: string }
          description: The cursor of the last change that the caller has dealt with. Without it, the feed's start.
        - name: wait
          in: query
          schema: { type: integer, minimum: 0, maximum: 60, default: 0 }
          description: How many seconds to wait for a change, if there is none yet.
        - $ref: "#/components/parameters/PageSize"
      responses:
        "200":
          description: A page. Ask again with its last cursor, until a page is empty.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Change" } } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/tags:
    parameters: [$ref: "#/components/parameters/Match"]
    patch:
      operationId: changeTags
      tags: [backend]
      summary: Set and remove tags
      parameters:
        - name: public
          in: query
          schema: { type: boolean, default: false }
          description: Let every reader of the match see the tags that are set. Otherwise they are private.
      requestBody:
        required: true
        description: Each member sets a tag, or removes it if its value is null. All of it is done, or none.
        content:
          application/json: { schema: { type: object, additionalProperties: { type: [string, "null"] } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/pin:
    parameters:
      - $ref: "#/components/parameters/Match"
      - $ref: "#/components/parameters/From"
      - $ref: "#/components/parameters/To"
    put:
      operationId: pin
      tags: [backend]
      summary: Keep a match, or a range of its ticks, from retention
      responses:
        "204": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: unpin
      tags: [backend]
      summary: Remove every pin, or those within a range
      responses:
        "204": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/public:
    parameters: [$ref: "#/components/parameters/Match"]
    put:
      operationId: publish
      tags: [backend]
      summary: Let anyone watch a match, with no token
      responses:
        "204": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: unpublish
      tags: [backend]
      summary: Ask for tokens again
      responses:
        "204": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches/{match}/links:
    parameters: [$ref: "#/components/parameters/Match"]
    get:
      operationId: listLinks
      tags: [backend]
      summary: List the links that were made from a match
      description: Links outlive retention, so the match need not exist. An unknown match has an empty list.
      parameters:
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: A page.
          headers: { Link: { $ref: "#/components/headers/Link" } }
          content:
            application/json:
              schema:
                type: array
                items: { allOf: [$ref: "#/components/schemas/Link", $ref: "#/components/schemas/TickRange"] }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: share
      tags: [backend]
      summary: Make a link that plays one moment with no token
      description: A match that is still live is refused with 400.
      parameters:
        - name: ttl
          in: query
          schema: { type: string, default: 30d }
          description: How long the link works, up to 3650d.
      requestBody:
        required: true
        description: |
          The moment, of up to 4 MB, as `reel export` cuts it. The link has every tick of this file, and only its public
          state tracks.
        content: { application/vnd.reel: {} }
      responses:
        "201":
          description: The link.
          content: { application/json: { schema: { $ref: "#/components/schemas/Link" } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/links/{link}:
    delete:
      operationId: unshare
      tags: [backend]
      summary: Withdraw a link
      parameters:
        - { name: link, in: path, required: true, schema: { type: string }, description: Its id. }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Error" }

webhooks:
  change:
    post:
      operationId: receiveChange
      summary: A change, as it is posted to each of the configuration's webhooks
      description: It is signed as Standard Webhooks says, and is sent until the receiver answers with a 2xx status.
      security: []
      parameters:
        - { name: webhook-id, in: header, required: true, schema: { type: string } }
        - { name: webhook-timestamp, in: header, required: true, schema: { type: string } }
        - { name: webhook-signature, in: header, required: true, schema: { type: string } }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } }
      responses:
        2XX: { description: The receiver has the change. }

components:
  securitySchemes:
    token: { type: http, scheme: bearer, bearerFormat: JWT, description: A public match or a link needs none. }

  parameters:
    Match: { name: match, in: path, required: true, schema: { type: string }, description: The match's id. }
    Clip: { name: clip, in: path, required: true, schema: { type: string }, description: The clip's name. }
    PageSize: { name: page_size, in: query, schema: { type: integer, minimum: 0, maximum: 1000, default: 1000 } }
    PageToken: { name: page_token, in: query, schema: { type: string }, description: As the Link header gives it. }
    From: { name: from, in: query, schema: { $ref: "#/components/schemas/Tick" } }
    To: { name: to, in: query, schema: { $ref: "#/components/schemas/Tick" }, description: It is included. }
    Victim: { name: victim, in: query, required: true, schema: { type: string } }
    At:
      name: at
      in: query
      schema: { $ref: "#/components/schemas/Tick" }
      description: Chooses the death nearest to this tick, and not the latest.
    Exact: { name: exact, in: query, schema: { type: boolean }, description: Only a death on `at` itself will do. }
    SecondsBefore: { name: seconds_before, in: query, schema: { type: number, minimum: 0, maximum: 60 } }
    SecondsAfter: { name: seconds_after, in: query, schema: { type: number, minimum: 0, maximum: 60 } }
    Audience:
      name: audience
      in: query
      schema: { type: string, pattern: "^(all|server|team:.+|player:.+)$" }
      description: |
        Keeps only what this reader is sent. It never adds to what the caller may see. A file for another player takes a
        review token or an admin token.

  headers:
    Link:
      description: If there is another page, its address relative to this one, as `<…>; rel="next"`.
      schema: { type: string }

  responses:
    Done: { description: It is done and on disk. }
    Messages:
      description: "`ReadResponse` messages of read.proto, each after its length in four bytes, big-endian."
      content: { application/vnd.reel.responses: {} }
    File:
      description: A .reel file, which starts at the keyframe before the clip.
      headers:
        Content-Disposition: { required: true, schema: { type: string }, description: It names the file `MATCH.reel`. }
        Reel-From-Tick: { required: true, schema: { type: string } }
        Reel-To-Tick: { required: true, schema: { type: string } }
        Reel-Death-Tick: { schema: { type: string }, description: Of a kill cam. }
      content: { application/vnd.reel: {} }
    Error:
      description: 400, 401, 403, 404, 405, 416 for ticks outside the match, 429 for a limit, 500 or 503.
      headers:
        WWW-Authenticate: { schema: { const: Bearer }, description: With a 401. }
      content:
        application/json: { schema: { type: object, required: [error], properties: { error: { type: string } } } }

  schemas:
    Tick: { type: integer, minimum: 0, maximum: 9007199254740991 }
    When:
      type: string
      description: A date in UTC, which includes its whole day, a time as in RFC 3339, or a length of time ago.
      examples: ["2026-03-01", "2026-03-01T18:30:00Z", 7d]
    TickRange:
      type: object
      required: [from_tick, to_tick]
      properties:
        from_tick: { $ref: "#/components/schemas/Tick" }
        to_tick: { $ref: "#/components/schemas/Tick" }
    Match:
      type: object
      required: [match, game, map, map_version, build, start_ms, played_ms, tags, private_tags, live, state, tick_rate,
                 first_tick, last_tick, bytes, windows]
      properties:
        match: { type: string }
        game: { type: string }
        map: { type: string }
        map_version: { type: string }
        build: { type: string }
        start_ms: { type: [integer, "null"], description: As the game gave it. }
        played_ms: { type: integer, description: "`start_ms`, or else when the match first reached the service." }
        tags: { type: object, additionalProperties: { type: string }, description: All that the caller may see. }
        private_tags: { type: array, items: { type: string }, description: The keys of those that are private. }
        live: { type: boolean }
        state: { enum: [live, complete, abandoned] }
        tick_rate: { type: number }
        first_tick: { type: [integer, "null"] }
        last_tick: { type: [integer, "null"] }
        bytes: { type: integer }
        windows: { type: integer }
    MatchInfo:
      allOf:
        - $ref: "#/components/schemas/Match"
        - type: object
          required: [players, tracks, axes, maps, gaps, pinned, pinned_clips, public, link, damage]
          properties:
            players:
              type: array
              items:
                type: object
                required: [player, name, team]
                properties: { player: { type: string }, name: { type: string }, team: { type: string } }
            tracks:
              type: array
              items:
                type: object
                required: [id, name, kind, audience]
                properties:
                  id: { type: integer }
                  name: { type: string }
                  kind: { enum: [state, bytes, other] }
                  audience: { type: string }
            axes:
              type: object
              required: [up, handedness, forward, pitch]
              properties:
                up: { enum: [x, y, z, -x, -y, -z] }
                handedness: { enum: [left, right] }
                forward: { enum: [x, y, z, -x, -y, -z] }
                pitch: { enum: [up, down] }
            maps: { type: array, items: { type: string }, description: Those that its segments name. }
            gaps: { type: array, items: { $ref: "#/components/schemas/TickRange" } }
            pinned: { type: boolean, description: Only an admin or a reviewer is told of pins. }
            pinned_clips: { type: array, items: { $ref: "#/components/schemas/TickRange" } }
            public: { type: boolean }
            link: { oneOf: [$ref: "#/components/schemas/Link", type: "null"], description: If this is a link. }
            damage: { type: array, items: { type: string } }
    Event:
      type: object
      required: [tick, type, actor, target, data]
      properties:
        tick: { $ref: "#/components/schemas/Tick" }
        type: { type: string }
        actor: { type: [string, "null"] }
        target: { type: [string, "null"] }
        data:
          type: object
          additionalProperties: { type: [string, number, boolean, "null"] }
          description: An integer that a double cannot hold is a string, and so are NaN and the infinities.
        weight: { type: number }
    RosterChange:
      type: object
      required: [tick, player, name, team, away]
      properties:
        tick: { $ref: "#/components/schemas/Tick" }
        player: { type: string }
        name: { type: string }
        team: { type: string }
        away: { type: boolean }
    Highlight:
      allOf:
        - $ref: "#/components/schemas/TickRange"
        - type: object
          required: [match, player, score, title, events]
          properties:
            match: { type: string }
            player: { type: string }
            score: { type: number }
            title: { type: string }
            events: { type: array, items: { $ref: "#/components/schemas/Event" } }
    Clip:
      allOf:
        - $ref: "#/components/schemas/TickRange"
        - type: object
          required: [name, subject, title, viewers]
          properties:
            name: { type: string }
            subject: { type: [string, "null"] }
            title: { type: string }
            viewers: { type: array, items: { type: string } }
    Window:
      type: object
      required: [tick, sealed]
      properties:
        tick: { $ref: "#/components/schemas/Tick" }
        sealed: { type: boolean, description: It will gain no more data. }
    Link:
      type: object
      required: [link, url, match, expires_ms]
      properties:
        link: { type: string, description: Its id. Anyone may read the match that has this id. }
        url: { type: [string, "null"], description: It opens the link in the viewer. }
        match: { type: string, description: The match that the moment is from. }
        expires_ms: { type: integer }
    ChangeKind: { enum: [started, completed, abandoned, deleted] }
    Change:
      type: object
      required: [cursor, match, change, time_ms]
      properties:
        cursor: { type: string }
        match: { type: string }
        change: { $ref: "#/components/schemas/ChangeKind" }
        time_ms: { type: integer }
    Webhook:
      type: object
      required: [type, timestamp, data]
      properties:
        type: { enum: [match.started, match.completed, match.abandoned, match.deleted] }
        timestamp: { type: string, description: "When it happened, as in RFC 3339." }
        data:
          type: object
          required: [match, change]
          properties: { match: { type: string }, change: { $ref: "#/components/schemas/ChangeKind" } }
