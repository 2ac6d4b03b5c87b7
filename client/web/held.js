/** What one connection has been sent. It knows no GL, so it outlives a lost context. */

import { MAP_SIZE, ROLE_SHIFT, VERTEX } from './batch.js';
import { Frames } from './frames.js';

/** @import { Batch, Group, Mesh } from './batch.js' */
/** @import { Welcome } from './messages.js' */

/**
 * @typedef {Mesh & { placements: number[], materials: number[] }} HeldMesh
 *     With the ids that place it, in no order, and the materials that its vertices have of their own.
 * @typedef {{ placements: Iterable<number>, meshes: Iterable<HeldMesh> }} Changes
 *     The placements that were set or dropped, and the meshes that gained or lost placements.
 */

/** The shape of the placement table, which shaders/surface.vert describes. */
export const TABLE = Object.freeze({ floats: 16, perRow: 512 });

/** A copy with twice the room. @param {Float32Array} table */
export function doubled(table) {
    const larger = new Float32Array(2 * table.length);
    larger.set(table);
    return larger;
}

/** @param {Mesh} mesh */
function ownMaterialsOf({ vertices }) {
    const found = new Set();
    for (let at = VERTEX.material, last = 0; at < vertices.length; at += VERTEX.words) {
        const word = vertices[at] & ((1 << ROLE_SHIFT) - 1);
        if (word !== last && word > 0) found.add(word - 1);
        last = word;
    }
    return [...found];
}

export class Held {
    /** @type {Map<number, HeldMesh>} */
    meshes = new Map();
    /** Whole rows of the placement texture. It is replaced when it grows. */
    table = new Float32Array(TABLE.floats * TABLE.perRow);
    /** Likewise, of the texture that gives each placement's frame. */
    frameIds = new Float32Array(TABLE.perRow);
    frames = new Frames();
    /** Every placement counted. */
    triangles = 0;

    /** By placement id. @type {(HeldMesh | undefined)[]} */
    #meshOf = [];
    /** By placement id: where it stands in its mesh's list. @type {number[]} */
    #rank = [];
    /** By material: how many placements have it. @type {number[]} */
    #uses = [];
    /** @type {Set<number>} */
    #changedPlacements = new Set();
    /** @type {Set<HeldMesh>} */
    #changedMeshes = new Set();

    /** @param {Welcome} world */
    constructor(world) {
        this.world = world;
    }

    /** @param {number} placement */
    meshOf(placement) {
        return this.#meshOf[placement];
    }

    /** Whether anything held has a material or tint. @param {number} material */
    draws(material) {
        return this.#uses[material] > 0;
    }

    /**
     * Applies all of a batch, or throws and applies none of it.
     * @param {Batch} batch
     * @param {number} seconds Its update's time.
     */
    apply(batch, seconds = 0) {
        this.#check(batch);
        this.frames.check(batch);
        this.frames.apply(batch, seconds);
        for (const id of batch.drop) this.#drop(id);
        for (const mesh of batch.meshes) this.meshes.set(mesh.id, { ...mesh, placements: [], materials: ownMaterialsOf(mesh) });
        for (const group of batch.place) this.#place(group);
        for (const id of batch.forget) this.#forget(id);
    }

    /**
     * What has changed since the last call. However long nobody asks, as in a background tab, it
     * stays no larger than what is held.
     * @param {boolean} everything Whether to count all that is held as changed.
     * @returns {Changes}
     */
    takeChanges(everything) {
        const changes = { placements: this.#changedPlacements, meshes: this.#changedMeshes };
        this.#changedPlacements = new Set();
        this.#changedMeshes = new Set();
        return everything ? { placements: this.#meshOf.keys(), meshes: this.meshes.values() } : changes;
    }

    /** @param {Batch} batch */
    #check(batch) {
        const added = new Set();
        for (const { id } of batch.meshes) {
            if (this.meshes.has(id) || added.has(id)) throw new Error(`mesh ${id} is already held`);
            added.add(id);
        }
        const materialCount = this.world.materials.length + (this.world.tints?.length ?? 0);
        for (const mesh of batch.meshes) {
            if (ownMaterialsOf(mesh).some((material) => material >= materialCount)) {
                throw new Error(`mesh ${mesh.id} has a material that the world lacks`);
            }
        }
        for (const { mesh, materials } of batch.place) {
            if (!this.meshes.has(mesh) && !added.has(mesh)) throw new Error(`mesh ${mesh} is not held`);
            if (materials.some((material) => material >= materialCount)) {
                throw new Error(`mesh ${mesh} is placed in a material that the world lacks`);
            }
        }
    }

    /** @param {number} id @param {HeldMesh} mesh @param {1 | -1} change */
    #countUses(id, mesh, change) {
        const entry = this.table[id * TABLE.floats + 3];
        for (const material of mesh.materials.length > 0 ? mesh.materials : [entry < 0 ? -1 - entry : entry])
            this.#uses[material] = (this.#uses[material] ?? 0) + change;
    }

    /** @param {number} id */
    #drop(id) {
        const mesh = this.#meshOf[id];
        if (!mesh) return;
        this.#countUses(id, mesh, -1);
        const last = /** @type {number} */ (mesh.placements.pop());
        if (last !== id) {
            mesh.placements[this.#rank[id]] = last;
            this.#rank[last] = this.#rank[id];
        }
        this.#meshOf[id] = undefined;
        this.triangles -= mesh.triangleCount;
        this.#changedPlacements.add(id);
        this.#changedMeshes.add(mesh);
    }

    /** @param {Group} group */
    #place({ mesh: meshId, ids, materials, frames, maps }) {
        const mesh = /** @type {HeldMesh} */ (this.meshes.get(meshId));
        ids.forEach((id, i) => {
            this.#makeRoom(id);
            if (this.#meshOf[id] === mesh) this.#countUses(id, mesh, -1);
            else {
                this.#drop(id);
                this.#meshOf[id] = mesh;
                this.#rank[id] = mesh.placements.push(id) - 1;
                this.triangles += mesh.triangleCount;
                this.#changedMeshes.add(mesh);
            }
            this.#writeEntry(id, mesh, maps, i * MAP_SIZE);
            this.frameIds[id] = frames?.[i] ?? 0;
            this.table[id * TABLE.floats + 3] = this.frameIds[id] ? -1 - materials[i] : materials[i];
            this.#countUses(id, mesh, 1);
            this.#changedPlacements.add(id);
        });
    }

    /** @param {number} id */
    #forget(id) {
        const mesh = this.meshes.get(id);
        if (!mesh) return;
        while (mesh.placements.length > 0) this.#drop(mesh.placements[0]);
        this.meshes.delete(id);
        this.#changedMeshes.delete(mesh);
    }

    /** @param {number} id */
    #makeRoom(id) {
        while (this.#meshOf.length <= id) {
            this.#meshOf.push(undefined);
            this.#rank.push(0);
        }
        while (id * TABLE.floats >= this.table.length) {
            this.table = doubled(this.table);
            this.frameIds = doubled(this.frameIds);
        }
    }

    /** @param {number} id @param {Mesh} mesh @param {Float64Array} maps @param {number} start */
    #writeEntry(id, { anchor }, maps, start) {
        const entry = id * TABLE.floats;
        for (let row = 0; row < 3; row++) {
            let mapped = 0;
            for (let axis = 0; axis < 3; axis++) {
                const value = maps[start + 3 + 3 * axis + row];
                this.table[entry + 4 + 4 * axis + row] = value;
                mapped += value * anchor[axis];
            }
            mapped += maps[start + row];
            this.table[entry + row] = mapped;
            this.table[entry + 7 + 4 * row] = mapped - Math.fround(mapped);
        }
    }
}
