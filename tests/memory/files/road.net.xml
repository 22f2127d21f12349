<net>
  <edge id="a"><lane id="a_0" speed="9" shape="0,50 100,50"/></edge>
  <edge id="b"><lane id="b_0" speed="9" shape="110,50 200,50"/></edge>
  <tlLogic id="j"><phase duration="9" state="G"/></tlLogic>
  <connection from="a" to="b" fromLane="0" toLane="0" tl="j" linkIndex="0" state="O"/>
</net>
