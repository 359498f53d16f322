# A bench supply, for pyvisa-sim.
spec: "1.0"
devices:
  supply:
    eom:
      TCPIP INSTR: {q: "\n", r: "\n"}
    dialogues:
      - {q: "*IDN?", r: "Simulated,Supply,1,1.0"}
      - {q: "*OPC?", r: "1"}
      - {q: "MEAS:CURR?", r: "+2.50000000E-01"}
      - {q: "MEAS:CURR? (@2)", r: "+9.90000000E+37"}
      - {q: "MEAS:CURR? (@3)", r: "-9.91E37"}
      - {q: "MEAS:VOLT? (@4)", r: "0.012V"}
      - {q: "MEAS:CURR? (@5)", r: "250mA"}
      - {q: "MEAS:CURR? (@6)", r: "0,25"}
    properties:
      voltage:
        default: 5.0
        getter: {q: "MEAS:VOLT?", r: "{:+.8E}"}
        setter: {q: "VOLT {:f}"}
        specs: {type: float}
resources:
  TCPIP::127.0.0.1::INSTR: {device: supply}
