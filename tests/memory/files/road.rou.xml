<routes>
  <vTypeDistribution id="mix"><vType id="bus" vClass="bus"/></vTypeDistribution>
  <route id="ab" edges="a b"/>
  <flow id="f" type="mix" begin="0" end="9" number="2" route="ab"/>
</routes>
