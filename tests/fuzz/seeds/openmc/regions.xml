<?xml version="1.0"?>
<model>
<materials>
<material id="1" name="fuel"><density value="10" units="g/cc"/><nuclide name="U235" ao="1"/></material>
<material id="2"><density units="sum"/><nuclide name="He4" wo="0.001"/></material>
</materials>
<geometry>
<cell id="1" name="a" region="-1 (2 | ~(-3 +4)) -5" material="1"/>
<cell id="2" material="2"><region>-1 5 ~(6 | -7)</region></cell>
<surface id="1" type="sphere" coeffs="0 0 0 7" boundary="vacuum"/>
<surface id="2" type="quadric" coeffs="1 2 -1 0 0 0.5 0 1 0 -2"/>
<surface id="3" type="z-torus" coeffs="0 0 -1 3 1 0.5"/>
<surface id="4" type="y-cylinder" coeffs="0 0.3 3"/>
<surface id="5" type="plane" coeffs="1 2 3 4"/>
<surface id="6" type="x-cone" coeffs="0 0 0 0.3"/>
<surface id="7" type="y-plane" coeffs="0.5" boundary="reflective"/>
</geometry>
</model>
