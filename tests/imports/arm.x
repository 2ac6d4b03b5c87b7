xof 0303txt 0032
AnimTicksPerSecond { 10; }
Frame post {
  FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,3,1;; }
  Mesh flag {
    3; 0;0;0;, 1;0;0;, 0;1;2;;
    1; 3;0,1,2;;
    MeshMaterialList { 1; 1; 0;; Material green { 0;1;0;1;; 1; 0;0;0;; 0;0;0;; } }
  }
  Frame arm {
    FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1;; }
  }
}
AnimationSet reach {
  Animation {
    { arm }
    AnimationKey { 2; 2; 0;3;1,0,0;;, 20;3;1,4,2;;; }
    AnimationKey { 1; 2; 0;3;1,1,1;;, 20;3;1,1,1;;; }
  }
}
