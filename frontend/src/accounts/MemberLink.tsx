// SPDX-License-Identifier: Apache-2.0
import { Button, type ButtonProps } from "@mantine/core";
import { createLink } from "@tanstack/react-router";
import type { ComponentProps } from "react";
import { ActionButton } from "../ui/buttons";
import { useWhyNot } from "./permissions";

function MemberAnchor(props: ButtonProps & Omit<ComponentProps<"a">, "style">) {
  const whyNot = useWhyNot().create;
  if (!whyNot) return <Button component="a" {...props} />;
  const { variant, size, leftSection, children } = props;
  return <ActionButton {...{ whyNot, variant, size, leftSection }}>{children}</ActionButton>;
}

/** A ButtonLink to a page that makes something. For a viewer it is disabled, and says why. */
export const MemberLink = createLink(MemberAnchor);
