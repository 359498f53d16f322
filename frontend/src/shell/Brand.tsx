// SPDX-License-Identifier: Apache-2.0
import logo from "./logo.svg";
import classes from "./Shell.module.css";

export function Brand() {
  return (
    <span className={classes.brand}>
      <img src={logo} alt="" width={22} height={22} />
      Boardyard
    </span>
  );
}
