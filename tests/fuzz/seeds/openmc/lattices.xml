<geometry>
<cell id="1" region="-1" fill="5" translation="0.2 0 0" rotation="0 0 30"/>
<cell id="2" universe="1" region="-2" material="1 void 2"/>
<cell id="3" universe="1" region="2" material="void"/>
<cell id="4" universe="2" fill="6"/>
<cell id="5" universe="3" material="2"/>
<lattice id="5" dimension="2 2" lower_left="-2 -2" pitch="2 2" outer="3" universes="1 1 2 1"/>
<hex_lattice id="6" n_rings="2" n_axial="1" orientation="x" center="0 0 0" pitch="0.5 1" outer="3" universes="3 3 3 3 3 3 3"/>
<surface id="1" type="sphere" coeffs="0 0 0 4" boundary="vacuum"/>
<surface id="2" type="z-cylinder" coeffs="0 0 0.4"/>
</geometry>
