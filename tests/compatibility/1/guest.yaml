{conicast: 1, nodes: [{sphere: {radius: 1.0e-1}, translate: [0, 0, 0.30000000000000004]}]}
