// SPDX-License-Identifier: Apache-2.0
import { ActionIcon, Button, type ButtonProps, Tooltip } from "@mantine/core";
import { createLink } from "@tanstack/react-router";
import type { ComponentProps, ReactNode } from "react";

export const ButtonLink = createLink((props: ButtonProps & Omit<ComponentProps<"a">, "style">) => (
  <Button component="a" {...props} />
));

type ActionProps = ButtonProps & {
  /** Disables the button, and is shown on hover and focus. */
  whyNot?: string;
  type?: "button" | "submit";
  onClick?: () => void;
};

export function ActionButton({ whyNot, ...props }: ActionProps) {
  if (!whyNot) return <Button {...props} />;
  // A truly disabled button takes no focus, and so could not say why.
  return (
    <Tooltip label={whyNot}>
      <Button {...props} data-disabled aria-disabled onClick={(event) => event.preventDefault()} />
    </Tooltip>
  );
}

type IconProps = { label: string; onClick: () => void; children: ReactNode };

export function IconButton({ label, onClick, children }: IconProps) {
  return (
    <ActionIcon aria-label={label} title={label} onClick={onClick}>
      {children}
    </ActionIcon>
  );
}
