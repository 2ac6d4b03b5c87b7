parts:
  a: {include: part.yaml}
  b: {include: part.nff}
  c: {include: part.pdb, molecule: {style: ball-and-stick, color: chain, assembly: none}}
nodes: [{use: a, play: a/hop}, {use: b, material: a/red}, {use: c}]
