// SPDX-License-Identifier: Apache-2.0
import { Link, Outlet } from "@tanstack/react-router";
import {
  Activity,
  Binary,
  ChartColumn,
  Cpu,
  FileText,
  FlaskConical,
  HardDrive,
} from "lucide-react";
import { useChanges } from "../api/useChanges";
import { SchedulesLink } from "../schedules/SchedulesLink";
import { AccountMenu } from "./AccountMenu";
import { Brand } from "./Brand";
import classes from "./Shell.module.css";
import { ThemeSwitch } from "./ThemeSwitch";

export function Shell() {
  const linkLost = useChanges();
  return (
    <>
      <header className={classes.bar}>
        <Brand />
        <nav aria-label="Sections" className={classes.sections}>
          <Link to="/">
            <Cpu /> Farm
          </Link>
          <Link to="/campaigns">
            <FlaskConical /> Campaigns
          </Link>
          <Link to="/results">
            <ChartColumn /> Results
          </Link>
          <Link to="/reports">
            <FileText /> Reports
          </Link>
          <SchedulesLink />
          <Link to="/traces">
            <Activity /> Traces
          </Link>
          <Link to="/recordings">
            <Binary /> Recordings
          </Link>
          <Link to="/images">
            <HardDrive /> Images
          </Link>
        </nav>
        <ThemeSwitch />
        <AccountMenu />
      </header>
      {linkLost && (
        <div role="alert" className={classes.lost}>
          The link to the lab is lost, so this page may be out of date. Reconnecting…
        </div>
      )}
      <main className={classes.main}>
        <Outlet />
      </main>
    </>
  );
}
