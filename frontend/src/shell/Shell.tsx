// SPDX-License-Identifier: Apache-2.0
import { Link, Outlet } from "@tanstack/react-router";
import {
  Activity,
  Binary,
  BookOpen,
  ChartColumn,
  Cpu,
  FileText,
  FlaskConical,
  HardDrive,
} from "lucide-react";
import { useRef } from "react";
import { useChanges } from "../api/useChanges";
import { SchedulesLink } from "../schedules/SchedulesLink";
import { SearchButton } from "../search/SearchButton";
import { AccountMenu } from "./AccountMenu";
import { Brand } from "./Brand";
import classes from "./Shell.module.css";
import { ThemeSwitch } from "./ThemeSwitch";

export function Shell() {
  const linkLost = useChanges();
  const main = useRef<HTMLElement>(null);
  return (
    <>
      <header className={classes.bar}>
        <button type="button" className={classes.skip} onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <Brand />
        <nav aria-label="Sections" className={classes.sections}>
          <Link to="/">
            <Cpu /> Overview
          </Link>
          <Link to="/systems">
            <BookOpen /> Systems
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
        <SearchButton />
        <ThemeSwitch />
        <AccountMenu />
      </header>
      {linkLost && (
        <div role="alert" className={classes.lost}>
          The link to the lab is lost, so this page may be out of date. Reconnecting…
        </div>
      )}
      <main ref={main} tabIndex={-1} className={classes.main}>
        <Outlet />
      </main>
    </>
  );
}
