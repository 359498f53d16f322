// SPDX-License-Identifier: Apache-2.0
import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Form } from "./Form";

type Props = {
  title: string;
  submitLabel: string;
  pending: boolean;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
};

export function FormDialog({ title, submitLabel, pending, onSubmit, onClose, children }: Props) {
  return (
    <Modal opened onClose={onClose} title={title} withCloseButton={false} size="lg">
      <Form onSubmit={onSubmit}>
        <Stack>
          {children}
          <Group justify="flex-end" gap={8}>
            <Button variant="default" onClick={onClose}>
              Back
            </Button>
            <Button type="submit" loading={pending}>
              {submitLabel}
            </Button>
          </Group>
        </Stack>
      </Form>
    </Modal>
  );
}
