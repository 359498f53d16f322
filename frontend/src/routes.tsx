// SPDX-License-Identifier: Apache-2.0
import type { QueryClient } from "@tanstack/react-query";
import {
  createRootRouteWithContext,
  createRoute,
  createRouter,
  notFound,
  redirect,
} from "@tanstack/react-router";
import { AdminsOnly } from "./accounts/AdminsOnly";
import { hasStatus } from "./api/errors";
import { queries } from "./api/queries";
import { RUN_STATES } from "./api/states";
import { CELLS_QUERY } from "./exhibits/address";
import { EXPLORER_QUERY } from "./explorer/address";
import { LOG_SOURCES } from "./logs/sources";
import { OVERLAY_QUERY } from "./overlays/address";
import { DIFF_QUERY, INSPECTOR_QUERY } from "./recordings/address";
import { SEARCH_QUERY } from "./search/address";
import { Crashed, NotFound } from "./shell/DeadEnds";
import { lazyPage } from "./shell/lazyPage";
import { Shell } from "./shell/Shell";
import { flag, listOf, localPath, oneOf, positive, searchOf, text } from "./shell/search";
import { VIEWER_QUERY } from "./traces/address";
import { Loading } from "./ui/Loaded";

const root = createRootRouteWithContext<{ queryClient: QueryClient }>()();

const signIn = createRoute({
  getParentRoute: () => root,
  path: "sign-in",
  validateSearch: searchOf({ next: localPath }),
  component: lazyPage(() => import("./accounts/SignInPage"), "SignInPage"),
});

const invitation = createRoute({
  getParentRoute: () => root,
  path: "invitation",
  component: lazyPage(() => import("./accounts/InvitationPage"), "InvitationPage"),
});

const lab = createRoute({
  getParentRoute: () => root,
  id: "lab",
  component: Shell,
  beforeLoad: async ({ context, location }) => {
    try {
      return { account: await context.queryClient.ensureQueryData(queries.account()) };
    } catch (error) {
      if (!hasStatus(error, 401)) throw error;
      const next = location.href === "/" ? undefined : location.href;
      throw redirect({ to: "/sign-in", search: { next }, replace: true });
    }
  },
});

const getParentRoute = () => lab;

function readId(id: string): number {
  if (!/^[1-9]\d{0,8}$/.test(id)) throw notFound();
  return Number(id);
}

const numbered = {
  parse: ({ id }: { id: string }) => ({ id: readId(id) }),
  stringify: ({ id }: { id: number }) => ({ id: String(id) }),
};

const admin = createRoute({ getParentRoute, path: "admin", component: AdminsOnly });

const adminPages = [
  createRoute({
    getParentRoute: () => admin,
    path: "people",
    component: lazyPage(() => import("./accounts/PeoplePage"), "PeoplePage"),
  }),
  createRoute({
    getParentRoute: () => admin,
    path: "worker-tokens",
    component: lazyPage(() => import("./accounts/WorkerTokensPage"), "WorkerTokensPage"),
  }),
  createRoute({
    getParentRoute: () => admin,
    path: "storage",
    component: lazyPage(() => import("./storage/StoragePage"), "StoragePage"),
  }),
  createRoute({
    getParentRoute: () => admin,
    path: "audit",
    validateSearch: searchOf({ page: positive, user: text, text, refused: flag }),
    component: lazyPage(() => import("./accounts/AuditPage"), "AuditPage"),
  }),
] as const;

const pages = [
  createRoute({
    getParentRoute,
    path: "/",
    component: lazyPage(() => import("./overview/OverviewPage"), "OverviewPage"),
  }),
  createRoute({
    getParentRoute,
    path: "systems",
    component: lazyPage(() => import("./systems/SystemsPage"), "SystemsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "search",
    validateSearch: searchOf(SEARCH_QUERY),
    component: lazyPage(() => import("./search/SearchPage"), "SearchPage"),
  }),
  createRoute({
    getParentRoute,
    path: "experiments",
    component: lazyPage(() => import("./experiments/ExperimentsPage"), "ExperimentsPage"),
  }),
  createRoute({
    getParentRoute,
    // Not under boards/, where it would take a name from them.
    path: "add-board",
    component: lazyPage(() => import("./farm/AddBoardPage"), "AddBoardPage"),
  }),
  createRoute({
    getParentRoute,
    path: "boards/$name",
    validateSearch: searchOf({ hours: positive }),
    component: lazyPage(() => import("./boards/BoardPage"), "BoardPage"),
  }),
  createRoute({
    getParentRoute,
    path: "campaigns",
    validateSearch: searchOf({ page: positive }),
    component: lazyPage(() => import("./campaigns/CampaignsPage"), "CampaignsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "campaigns/new",
    validateSearch: searchOf({ template: text, copy: positive, image: text, experiment: text }),
    component: lazyPage(() => import("./launch/NewCampaignPage"), "NewCampaignPage"),
  }),
  createRoute({
    getParentRoute,
    path: "campaigns/$id",
    params: numbered,
    validateSearch: searchOf({
      page: positive,
      state: oneOf(RUN_STATES),
      run: positive,
      ...CELLS_QUERY,
    }),
    component: lazyPage(() => import("./campaigns/CampaignPage"), "CampaignPage"),
  }),
  createRoute({
    getParentRoute,
    path: "results",
    validateSearch: searchOf(EXPLORER_QUERY),
    component: lazyPage(() => import("./explorer/ExplorerPage"), "ExplorerPage"),
  }),
  createRoute({
    getParentRoute,
    path: "reports",
    validateSearch: searchOf({ page: positive }),
    component: lazyPage(() => import("./reports/ReportsPage"), "ReportsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "reports/$id",
    params: numbered,
    validateSearch: searchOf(CELLS_QUERY),
    component: lazyPage(() => import("./reports/ReportPage"), "ReportPage"),
  }),
  createRoute({
    getParentRoute,
    path: "schedules",
    component: lazyPage(() => import("./schedules/SchedulesPage"), "SchedulesPage"),
  }),
  createRoute({
    getParentRoute,
    path: "schedules/$id",
    params: numbered,
    validateSearch: searchOf({ page: positive }),
    component: lazyPage(() => import("./schedules/SchedulePage"), "SchedulePage"),
  }),
  createRoute({
    getParentRoute,
    path: "runs/compare",
    validateSearch: searchOf({ runs: listOf(positive), item: positive, all: flag }),
    component: lazyPage(() => import("./comparison/ComparePage"), "ComparePage"),
  }),
  createRoute({
    getParentRoute,
    path: "runs/$id",
    params: numbered,
    validateSearch: searchOf({
      tab: oneOf(["log", "results", "setup"]),
      attempt: positive,
      source: oneOf(LOG_SOURCES),
      trace: positive,
      ...VIEWER_QUERY,
    }),
    component: lazyPage(() => import("./runs/RunPage"), "RunPage"),
  }),
  createRoute({
    getParentRoute,
    path: "traces",
    validateSearch: searchOf({
      page: positive,
      only: oneOf(["runs", "imports"]),
      chosen: listOf(positive),
    }),
    component: lazyPage(() => import("./traces/TracesPage"), "TracesPage"),
  }),
  createRoute({
    getParentRoute,
    path: "traces/import",
    component: lazyPage(() => import("./imports/ImportPage"), "ImportPage"),
  }),
  createRoute({
    getParentRoute,
    path: "traces/$id",
    params: numbered,
    validateSearch: searchOf(VIEWER_QUERY),
    component: lazyPage(() => import("./traces/TracePage"), "TracePage"),
  }),
  createRoute({
    getParentRoute,
    path: "traces/overlay",
    validateSearch: searchOf(OVERLAY_QUERY),
    component: lazyPage(() => import("./overlays/OverlayPage"), "OverlayPage"),
  }),
  createRoute({
    getParentRoute,
    path: "recordings",
    validateSearch: searchOf({ page: positive, chosen: listOf(positive) }),
    component: lazyPage(() => import("./recordings/library/RecordingsPage"), "RecordingsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "recordings/maps",
    component: lazyPage(() => import("./recordings/maps/MapsPage"), "MapsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "recordings/maps/$name",
    validateSearch: searchOf({ block: text, q: text, page: positive }),
    component: lazyPage(() => import("./recordings/maps/MapPage"), "MapPage"),
  }),
  createRoute({
    getParentRoute,
    path: "recordings/$id",
    params: numbered,
    validateSearch: searchOf(INSPECTOR_QUERY),
    component: lazyPage(() => import("./recordings/RecordingPage"), "RecordingPage"),
  }),
  createRoute({
    getParentRoute,
    path: "recordings/$id/diff/$other",
    params: {
      parse: ({ id, other }) => ({ id: readId(id), other: readId(other) }),
      stringify: ({ id, other }) => ({ id: String(id), other: String(other) }),
    },
    validateSearch: searchOf(DIFF_QUERY),
    component: lazyPage(() => import("./recordings/diff/DiffPage"), "DiffPage"),
  }),
  createRoute({
    getParentRoute,
    path: "images",
    component: lazyPage(() => import("./images/ImagesPage"), "ImagesPage"),
  }),
  createRoute({
    getParentRoute,
    path: "images/new",
    component: lazyPage(() => import("./images/UploadImagePage"), "UploadImagePage"),
  }),
  createRoute({
    getParentRoute,
    path: "builds",
    validateSearch: searchOf({ page: positive }),
    component: lazyPage(() => import("./builds/BuildsPage"), "BuildsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "builds/$id",
    params: numbered,
    validateSearch: searchOf({ source: oneOf(LOG_SOURCES) }),
    component: lazyPage(() => import("./builds/BuildPage"), "BuildPage"),
  }),
  createRoute({
    getParentRoute,
    path: "images/$name/$digest",
    component: lazyPage(() => import("./images/ImagePage"), "ImagePage"),
  }),
  createRoute({
    getParentRoute,
    path: "account",
    component: lazyPage(() => import("./accounts/AccountPage"), "AccountPage"),
  }),
  admin.addChildren(adminPages),
  createRoute({ getParentRoute, path: "$", component: NotFound }),
] as const;

export function createConsoleRouter(queryClient: QueryClient) {
  return createRouter({
    routeTree: root.addChildren([signIn, invitation, lab.addChildren(pages)]),
    context: { queryClient },
    defaultPreload: "intent",
    defaultPendingComponent: Loading,
    defaultErrorComponent: Crashed,
    defaultNotFoundComponent: () => <NotFound />,
  });
}

declare module "@tanstack/react-router" {
  interface Register {
    router: ReturnType<typeof createConsoleRouter>;
  }
}
