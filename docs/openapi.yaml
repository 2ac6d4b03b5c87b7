openapi: 3.1.0
info:
  title: conicast
  version: "1"
  description: Edits to a running world, which need --edit-token, and queries of it. api.md gives the rules.
servers:
  - url: http://127.0.0.1:8080
security:
  - editToken: []
paths:
  /api/nodes/{name}:
    parameters:
      - name: name
        in: path
        required: true
        description: A node's name, or a path of names joined by "/", which may be sent as %2F.
        schema: {type: string, minLength: 1}
    get:
      operationId: getNode
      summary: Read a node, with all below it
      responses:
        "200":
          description: The node.
          content:
            application/json:
              schema: {$ref: "world.schema.json#/definitions/node"}
        default: {$ref: "#/components/responses/Refused"}
    put:
      operationId: putNode
      summary: Replace a node, or add it
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "world.schema.json#/definitions/node"}
            example: {sphere: {radius: 0.5}, translate: [0, 0, 3]}
      responses:
        "200": {$ref: "#/components/responses/Applied"}
        "201": {$ref: "#/components/responses/Applied"}
        default: {$ref: "#/components/responses/Refused"}
    delete:
      operationId: deleteNode
      summary: Remove a node, with all below it
      responses:
        "200": {$ref: "#/components/responses/Applied"}
        default: {$ref: "#/components/responses/Refused"}
  /api/pose:
    post:
      operationId: pose
      summary: Replace a node's pose, or clear it with null
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [node, pose]
              properties:
                node: {type: string, minLength: 1}
                pose: {$ref: "world.schema.json#/definitions/node/properties/pose"}
            example: {node: knight, pose: {head: {rotate: [0, 0, 30]}}}
      responses:
        "200": {$ref: "#/components/responses/Applied"}
        default: {$ref: "#/components/responses/Refused"}
  /api/play:
    post:
      operationId: play
      summary: Start a clip on a node, or stop it with null
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [node, play]
              properties:
                node: {type: string, minLength: 1}
                play: {$ref: "world.schema.json#/definitions/node/properties/play"}
            example: {node: knight, play: {clip: patrol, fade: 0.3}}
      responses:
        "200": {$ref: "#/components/responses/Applied"}
        default: {$ref: "#/components/responses/Refused"}
  /api/query:
    post:
      operationId: query
      summary: Ask what a ray meets, or how two things do
      description: collisions.md says which keys each query takes and gives.
      security: [{}, {viewToken: []}, {editToken: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [query]
              properties:
                query: {enum: [ray, inside, sweep, overlap, closest, contact, crossings]}
                node: {type: string, minLength: 1}
                other: {type: string, minLength: 1}
                point: {$ref: "#/components/schemas/Vector"}
                direction: {$ref: "#/components/schemas/Vector"}
                motion: {$ref: "#/components/schemas/Vector"}
                radius: {type: number, exclusiveMinimum: 0}
                axis: {$ref: "#/components/schemas/Vector"}
                tolerance: {type: number, exclusiveMinimum: 0}
            example: {query: closest, node: knight, other: fountain}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [hit]
                properties:
                  hit: {type: boolean}
                  node: {type: [string, "null"]}
                  other: {type: [string, "null"]}
                  distance: {type: number}
                  depth: {type: number, minimum: 0}
                  point: {$ref: "#/components/schemas/Vector"}
                  other_point: {$ref: "#/components/schemas/Vector"}
                  normal: {$ref: "#/components/schemas/Vector"}
                  complete: {type: boolean}
                  segments:
                    type: array
                    maxItems: 10000
                    items: {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/components/schemas/Vector"}}
        default: {$ref: "#/components/responses/Refused"}
  /api/world:
    get:
      operationId: getWorld
      summary: Read the world as it is now
      responses:
        "200":
          description: A world file.
          content:
            application/json:
              schema: {$ref: world.schema.json}
        default: {$ref: "#/components/responses/Refused"}
  /api/events:
    get:
      operationId: getEvents
      summary: Read the latest collisions, or wait for the next
      security: [{}, {viewToken: []}, {editToken: []}]
      parameters:
        - name: after
          in: query
          description: The `next` of the last answer.
          schema: {type: integer, minimum: 0, default: 0}
        - name: wait
          in: query
          description: Seconds to wait if there are none.
          schema: {type: number, minimum: 0, maximum: 60, default: 0}
      responses:
        "200":
          description: The oldest events with higher numbers.
          content:
            application/json:
              schema:
                type: object
                required: [next, missed, events]
                properties:
                  next: {type: integer}
                  missed: {type: integer, description: How many are no longer kept.}
                  events: {type: array, maxItems: 256, items: {$ref: "#/components/schemas/Event"}}
        default: {$ref: "#/components/responses/Refused"}
  /api/bodies:
    get:
      operationId: getBodies
      summary: Read the pose and velocity of every body
      security: [{}, {viewToken: []}, {editToken: []}]
      responses:
        "200":
          description: The bodies.
          content:
            application/json:
              schema:
                type: object
                required: [bodies]
                properties:
                  bodies: {type: array, items: {$ref: "#/components/schemas/Body"}}
        default: {$ref: "#/components/responses/Refused"}
  /api/bodies/{name}:
    get:
      operationId: getBody
      summary: Read the pose and velocity of one body
      security: [{}, {viewToken: []}, {editToken: []}]
      parameters:
        - name: name
          in: path
          required: true
          description: A body's path of names, or the end of one.
          schema: {type: string, minLength: 1}
      responses:
        "200":
          description: The body.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Body"}
        default: {$ref: "#/components/responses/Refused"}
components:
  securitySchemes:
    editToken: {type: http, scheme: bearer}
    viewToken: {type: http, scheme: bearer}
  schemas:
    Vector: {type: array, minItems: 3, maxItems: 3, items: {type: number}}
    Event:
      type: object
      required: [number, time, body, other, point, normal, speed]
      properties:
        number: {type: integer, minimum: 1}
        time: {type: number}
        body: {type: [string, "null"]}
        other: {type: [string, "null"]}
        visitor: {type: string, description: "Only if it hit a walker."}
        point: {$ref: "#/components/schemas/Vector"}
        normal: {$ref: "#/components/schemas/Vector"}
        speed: {type: number}
    Body:
      type: object
      required: [name, time, position, rotation, center, velocity, spin, mass, state]
      properties:
        name: {type: [string, "null"]}
        time: {type: number}
        position: {$ref: "#/components/schemas/Vector"}
        rotation: {type: array, minItems: 4, maxItems: 4, items: {type: number}, description: "A quaternion: x, y, z, w."}
        center: {$ref: "#/components/schemas/Vector"}
        velocity: {$ref: "#/components/schemas/Vector"}
        spin: {$ref: "#/components/schemas/Vector", description: Degrees a second.}
        mass: {type: number}
        state: {enum: [awake, asleep, lost]}
  responses:
    Applied:
      description: The edit is applied. The status is 201 if it added a node.
      content:
        application/json:
          schema:
            type: object
            required: [saved]
            properties:
              saved: {type: boolean, description: "Whether it is on the disk, as it is with --state or --nats."}
    Refused:
      description: >
        Nothing has changed. 400: a bad body or argument. 401: a missing or wrong token. 403: edits are off, or an unknown Host.
        404: no such node or body. 409: an ambiguous name. 411: no Content-Length. 413: a body over 4 MiB or NATS's max_payload,
        or a query over 64 KiB.
        422: a query needs too much work.
        500: the edit could not be saved. 503: the world is loading, too many requests are waiting, or a replica
        is catching up or cannot reach NATS; the message then says whether the edit may still apply.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string, description: The cause.}
              line: {type: integer, description: "In the body, from 1."}
              column: {type: integer}
